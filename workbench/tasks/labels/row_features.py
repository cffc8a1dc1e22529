"""The features of each row by itself: what fired in it, its wording and its speaker."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.arrays import Bools, Floats, Ints, bounds_of
from workbench.features.cues import SentenceCues, class_name, entry_name, is_cue
from workbench.features.vectors import WordVectors
from workbench.features.words import CONTENT_WORD, FUNCTION_WORD, field_hashes, starts_label, winning_firings
from workbench.tasks.labels.bags import Bag, FeatureName, TokenRows, bag_of_values, hashes
from workbench.tasks.labels.items import Items


@dataclass(frozen=True, eq=False)
class RowFeatures:
    """The bags with a row for each row of the items' corpus, which must have firings."""

    items: Items
    vectors: WordVectors

    @cached_property
    def meanings(self) -> Floats:
        """The sum of the word vectors of each row, at unit length."""
        corpus = self.items.corpus
        words = self._content_words
        rows = self.vectors.rows(field_hashes(corpus, "lemma")[words])
        bounds = bounds_of(np.bincount(self._row_of[words], minlength=self._size))
        sums = self.vectors.sums(rows, np.ones(len(words)), bounds)
        sums /= np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9)
        return sums

    @cached_property
    def classes(self) -> Bag:
        """The classes that fired in each row, less those that the rules mark as quiet building blocks."""
        corpus, ruleset = self.items.corpus, self.items.corpus.firings.ruleset
        is_shown = np.array([rule.label not in ruleset.quiet for rule in ruleset.rules], bool)
        shown = is_shown[winning_firings(corpus).rules[self._cue_firings]]
        rows, firings = self._row_of_firing[shown], self._cue_firings[shown]
        return self._firings_bag(rows, firings, "has", self._class_names, self._size)

    @cached_property
    def cues(self) -> Bag:
        """The classes, rules and entries that each row has, and that its sentences start and end with."""
        sentence_cues, winners = SentenceCues(self.items.corpus), winning_firings(self.items.corpus)
        (firings, columns), names = sentence_cues.evidence, sentence_cues.names
        placed = Bag.of(
            self._size,
            self.items.row_of_sentence[winners.sentences[firings]],
            hashes(names)[columns],
            lambda i: FeatureName(names[columns[i]], (int(winners.numbers[firings[i]]),)),
        )
        rules = self._firings_bag(self._row_of_firing, self._cue_firings, "has", self._rule_names, self._size)
        return Bag.union(placed, rules)

    @cached_property
    def words(self) -> Bag:
        """The lemmas of each row, and pairs of neighbouring ones."""
        return Bag.union(*(self._lemmas.ngrams(length, "wording") for length in (1, 2)))

    @cached_property
    def skeleton(self) -> Bag:
        """Like `words`, but with marks, and with parts of speech in place of all but function words."""
        corpus = self.items.corpus
        is_literal = starts_label(corpus, FUNCTION_WORD) | ~self._is_word
        keys = np.where(is_literal, field_hashes(corpus, "surf"), field_hashes(corpus, "pos"))
        tokens = TokenRows(
            self._size,
            self._row_of,
            keys,
            lambda i: corpus.morphemes.field("surf" if is_literal[i] else "pos", i),
        )
        return Bag.union(*(tokens.ngrams(length, "grammar") for length in (1, 2)))

    @cached_property
    def edges(self) -> Bag:
        """The first and last few lemmas of each row, its last character and its length."""
        tokens, corpus = self._lemmas, self.items.corpus
        opens, closes = np.diff(tokens.rows, prepend=-1) > 0, np.diff(tokens.rows, append=self._size) > 0
        starts = [tokens.ngrams(length, "starts with", opens) for length in (1, 2, 3)]
        ends = [tokens.ngrams(length, "ends with", closes[length - 1 :]) for length in (1, 2, 3, 4)]
        steps = (2 * np.log2(np.bincount(tokens.rows, minlength=self._size) + 1)).astype(int).tolist()
        lasts = [corpus.body[end - 1] for end in corpus.bounds[self.items.row_bounds[1:]].tolist()]
        return Bag.union(
            *starts,
            *ends,
            bag_of_values(steps, lambda step: f"length: about {2 ** ((step + 0.5) / 2) - 1:.0f} words"),
            bag_of_values(lasts, "last character: {}".format),
        )

    @cached_property
    def speaker(self) -> Bag:
        """The speaker of each row."""
        return bag_of_values(self.items.speakers, lambda name: f"speaker: {name or 'not named'}")

    @property
    def _size(self) -> int:
        return len(self.items.row_bounds) - 1

    @cached_property
    def _row_of(self) -> Ints:
        return self.items.row_of_sentence[self.items.corpus.morphemes.sentence_of]

    @cached_property
    def _is_word(self) -> Bools:
        morphemes = self.items.corpus.morphemes
        return np.array([surface[:1].isalnum() for surface in morphemes.vocabulary["surf"]], bool)[
            morphemes.types
        ]

    @cached_property
    def _content_words(self) -> Ints:
        return np.flatnonzero(starts_label(self.items.corpus, CONTENT_WORD))

    @cached_property
    def _lemma_hashes(self) -> Ints:
        """An unknown word has no lemma, and so counts by its surface."""
        lemmas = field_hashes(self.items.corpus, "lemma")
        return np.where(lemmas == 0, field_hashes(self.items.corpus, "surf"), lemmas)

    def _lemma(self, morpheme: int) -> str:
        return self.items.corpus.morphemes.field("org", morpheme)

    @cached_property
    def _lemmas(self) -> TokenRows:
        words = np.flatnonzero(self._is_word)
        return TokenRows(
            self._size, self._row_of[words], self._lemma_hashes[words], lambda i: self._lemma(words[i])
        )

    @cached_property
    def _class_names(self) -> list[str]:
        return list(map(class_name, self.items.corpus.firings.ruleset.rules))

    @cached_property
    def _rule_names(self) -> list[str]:
        return [
            entry_name(rule) or class_name(rule) + f" ({rule.name})" * (rule.name != rule.category)
            for rule in self.items.corpus.firings.ruleset.rules
        ]

    @cached_property
    def _cue_firings(self) -> Ints:
        """The places, among `winning_firings`, of all but the words and phrases that are everywhere."""
        corpus = self.items.corpus
        are_cues = np.array(list(map(is_cue, corpus.firings.ruleset.rules)), bool)
        return np.flatnonzero(are_cues[winning_firings(corpus).rules])

    @cached_property
    def _row_of_firing(self) -> Ints:
        return self._row_of[winning_firings(self.items.corpus).starts[self._cue_firings]]

    def _firings_bag(self, rows: Ints, firings: Ints, place: str, rule_names: list[str], size: int) -> Bag:
        winners, names = winning_firings(self.items.corpus), [f"{place}: {name}" for name in rule_names]
        rules = winners.rules[firings]
        return Bag.of(
            size,
            rows,
            hashes(names)[rules],
            lambda i: FeatureName(names[rules[i]], (int(winners.numbers[firings[i]]),)),
        )
