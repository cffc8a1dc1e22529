"""Cues: binary features that say which rule classes and lexicon entries fired in a sentence, and where."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import compress
from typing import Any

import numpy as np

from workbench.arrays import Ints, bounds_of
from workbench.corpus.corpus import Corpus
from workbench.features.sliding import sliding_sums
from workbench.features.words import CONTENT_WORD, FUNCTION_WORD, starts_label, winning_firings
from workbench.models.features import SparseFeatures
from workbench.rules.rule import PHRASE, Rule
from workbench.rules.ruleset import RuleSet

BUILDING_BLOCKS = (CONTENT_WORD, FUNCTION_WORD, "bunsetsu", "compound-function-word")
HEADING_PREFIX = "heading-"
"""Labels that start with this are read by headings alone, and never get a weight."""
POSITIONS = ("has", "starts with", "ends with")
EDGE_DISTANCE = 8  # morphemes from an edge of the sentence, beyond which nothing starts or ends it


def is_cue(rule: Rule) -> bool:
    """Tell whether a rule's firings are features. Words, bunsetsu and the parts of phrases are everywhere."""
    return rule.label not in BUILDING_BLOCKS and not rule.label.startswith((f"{PHRASE}-", HEADING_PREFIX))


def class_name(rule: Rule) -> str:
    """Return the name of a rule's class, such as `conjunction/contrast`."""
    return rule.label if rule.category == rule.label else f"{rule.label}/{rule.category}"


def entry_name(rule: Rule) -> str | None:
    """Return the name of a lexicon entry, such as `conjunction/contrast (しかし)`; None for a rule."""
    return None if rule.entry is None else f"{class_name(rule)} ({rule.entry})"


def class_names(ruleset: RuleSet) -> list[str]:
    """Return the names of all classes of a rule set, sorted."""
    return sorted({class_name(rule) for rule in ruleset.rules})


@dataclass(frozen=True, eq=False)
class CueTypes:
    """The classes and entries that are cues. Each rule has an index into `names` for both, or -1."""

    names: Sequence[str]
    classes: Ints
    entries: Ints


@lru_cache(maxsize=4)
def cue_types(ruleset: RuleSet) -> CueTypes:
    """Return the classes and entries of the rules that are cues."""
    numbers: dict[str, int] = {}

    def number(rule: Rule, name: str | None) -> int:
        return -1 if name is None or not is_cue(rule) else numbers.setdefault(name, len(numbers))

    classes = np.array([number(rule, class_name(rule)) for rule in ruleset.rules], np.intp)
    entries = np.array([number(rule, entry_name(rule)) for rule in ruleset.rules], np.intp)
    return CueTypes(tuple(numbers), classes, entries)


@dataclass(frozen=True, eq=False)
class SentenceCues:
    """What each sentence has, starts with and ends with.

    A firing starts its sentence if no content word comes before it, so え、さて starts with さて.
    """

    corpus: Corpus

    @cached_property
    def names(self) -> list[str]:
        return [
            f"{position}: {cue_type}"
            for position in POSITIONS
            for cue_type in cue_types(self.corpus.firings.ruleset).names
        ]

    @property
    def evidence(self) -> tuple[Ints, Ints]:
        """The firings behind the cues, as pairs of indices into `winning_firings` and `names`."""
        return self.corpus.derived("evidence of cues", self._evidence)

    @property
    def cues(self) -> SparseFeatures:
        """The cues as a matrix with a row for each sentence."""
        return self.corpus.derived("cues", self._cues)

    def class_columns(self) -> dict[str, Any]:
        """Return a boolean column for each cue that is a class. Entries are too many for that."""
        types = cue_types(self.corpus.firings.ruleset)
        is_class = np.tile(np.isin(np.arange(len(types.names)), types.classes), len(POSITIONS))
        table = np.zeros((is_class.sum() + 1, len(self.corpus)), bool)
        table[(np.cumsum(is_class) * is_class)[self.cues.columns], self.cues.rows] = True
        return dict(zip(compress(self.names, is_class), table[1:], strict=True))

    def _evidence(self) -> tuple[Ints, Ints]:
        corpus, types = self.corpus, cue_types(self.corpus.firings.ruleset)
        winners = winning_firings(corpus)
        numbers = np.flatnonzero(types.classes[winners.rules] >= 0)
        rules, sentences = winners.rules[numbers], winners.sentences[numbers]
        starts, ends = winners.starts[numbers], winners.ends[numbers]
        words_before = bounds_of(starts_label(corpus, CONTENT_WORD).view(np.uint8))
        first, last = corpus.morphemes.bounds[sentences], corpus.morphemes.bounds[sentences + 1]
        opening = np.flatnonzero(
            (words_before[starts] == words_before[first]) & (starts - first < EDGE_DISTANCE)
        )
        closing = np.flatnonzero((words_before[ends] == words_before[last]) & (last - ends < EDGE_DISTANCE))
        firings, columns = [numbers], [types.classes[rules]]
        for position, at_edge in ((1, opening), (2, closing)):
            for cue_type in (types.classes[rules[at_edge]], types.entries[rules[at_edge]]):
                firings.append(numbers[at_edge[cue_type >= 0]])
                columns.append(cue_type[cue_type >= 0] + position * len(types.names))
        return np.concatenate(firings), np.concatenate(columns)

    def _cues(self) -> SparseFeatures:
        firings, columns = self.evidence
        return SparseFeatures.present(
            len(self.corpus), self.names, winning_firings(self.corpus).sentences[firings], columns
        )


SIDES = {"next sentence": 0, "previous sentence": -1}
"""The sentences whose cues bear on a gap, by their distance from the one after it."""
NEARBY, NEARBY_REACH = "a sentence nearby", 15
"""The name for any sentence within so many of a gap, other than its `SIDES`."""


def gap_cues(corpus: Corpus, weighted: Iterable[str] = ()) -> SparseFeatures:
    """Return the cues of the gap before each sentence, such as `next sentence starts with: filler`.

    Of the cues of the sentences nearby, only those that `weighted` names are included.
    """
    cues, nearby = SentenceCues(corpus).cues, _nearby_cues(corpus, weighted)
    rows, columns = [], []
    for side, offset in enumerate(SIDES.values()):
        inside = (corpus.remaining[cues.rows] > -offset) & (corpus.positions[cues.rows] > offset)
        rows.append(cues.rows[inside] - offset)
        columns.append(cues.columns[inside] + side * len(cues.names))
    names = [f"{side} {name}" for side in SIDES for name in cues.names]
    rows.append(nearby.rows)
    columns.append(nearby.columns + len(names))
    names += nearby.names
    values = np.ones(sum(map(len, rows)), np.float32)
    return SparseFeatures(cues.size, names, np.concatenate(rows), np.concatenate(columns), values)


def _nearby_cues(corpus: Corpus, wanted: Iterable[str]) -> SparseFeatures:
    """Return those wanted cues of each gap that are named like `a sentence nearby starts with: filler`."""
    cues = SentenceCues(corpus).cues
    names = [name for name in wanted if name.startswith(NEARBY) and name[len(NEARBY) + 1 :] in cues.names]
    present = np.zeros((len(corpus), len(names)), bool)
    for column, name in enumerate(names):
        is_cue = cues.columns == cues.names.index(name[len(NEARBY) + 1 :])
        counts = np.bincount(cues.rows[is_cue], minlength=len(corpus))
        around = sliding_sums(corpus, counts, -NEARBY_REACH, NEARBY_REACH + 1)
        present[:, column] = around > sliding_sums(corpus, counts, -1, 1)
    return SparseFeatures.present(len(corpus), names, *np.nonzero(present))
