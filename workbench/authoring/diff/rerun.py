"""Finds the firings that differ between two states, without running all rules on all sentences.

A label can't change in a sentence in which each of its rules matches as it did before. So the edited rules
run alone first, and the labels that depend on them only where that showed a difference. Each change then
wakes the rules that can see it from other sentences. They too run alone first, until no change is new.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from workbench.arrays import Ints, distinct
from workbench.authoring.diff.comparison import MISSING, ComparisonSide, RuleComparison
from workbench.authoring.diff.reach import Reach, direct_reach, label_distances, longest
from workbench.corpus.corpus import Corpus
from workbench.corpus.excerpts import excerpts
from workbench.rules.firings import WON
from workbench.rules.matching.engine import run_rules
from workbench.rules.patterns import BUNSETSU, LabelRef, walk
from workbench.rules.rule import Rule
from workbench.rules.ruleset import LabelClasses


class Causes(NamedTuple):
    """The matches that edits made, unmade or reranked, by start. Spans count characters of the body."""

    edits: Ints
    starts: Ints
    ends: Ints


class ChangeRows(NamedTuple):
    """The winners that differ. A side that lacks one has `MISSING` as its rule and its paraphrase."""

    labels: Ints
    starts: Ints
    ends: Ints
    old_rules: Ints
    new_rules: Ints
    old_outputs: Ints
    new_outputs: Ints


class _CharacterSpans(NamedTuple):
    """Firings of either state. Spans count characters, which no dictionary changes."""

    rules: Ints
    starts: Ints
    ends: Ints
    outputs: Ints
    lost_to: Ints

    def take(self, places: Ints) -> _CharacterSpans:
        return _CharacterSpans(*(np.append(column, MISSING)[places] for column in self))


class Rerun:
    """Runs rules of both states on parts of one corpus. `earlier` is its old analysis, if that differs."""

    def __init__(self, comparison: RuleComparison, corpus: Corpus, earlier: Corpus | None) -> None:
        self.comparison, self.corpus, self._earlier = comparison, corpus, earlier
        self.outputs: dict[str | None, int] = {None: 0}
        """A number for each paraphrase."""
        self._is_compared = np.zeros((len(comparison.labels), len(corpus)), bool)
        """Whether the winners of each label have been compared in each sentence."""

    def differences(self, candidates: Ints) -> tuple[Causes, ChangeRows]:
        """Return the causes and, by start, the changes, given the sentences where edited rules may match."""
        comparison, corpus = self.comparison, self.corpus
        if self._earlier is not None:
            firings = self._firings([side.ruleset.rules for side in comparison.sides], np.arange(len(corpus)))
            return self._causes(firings), self._changes(firings)
        causes = self._causes(self._firings([side.edited for side in comparison.sides], candidates))
        suspects = [
            (rule.label, corpus.sentence_at(causes.starts[causes.edits == number]))
            for number, edit in enumerate(comparison.edits)
            for rule in filter(None, (edit.old, edit.new))
        ]
        parts = [ChangeRows(*[candidates[:0]] * 7)]
        while suspects:
            parts.append(ChangeRows(*np.concatenate([parts[0], *self._compare(suspects)], axis=1)))
            suspects = list(self._woken(parts[-1]))
        table = np.concatenate(parts, axis=1)
        return causes, ChangeRows(*table[:, np.lexsort(table[[2, 0, 1]])])

    def _compare(self, suspects: list[tuple[str, Ints]]) -> Iterator[Ints]:
        """Yield the new changes of some labels in some sentences, and of dependents that see no farther."""
        comparison, reaches = self.comparison, self.comparison.label_reaches
        for reach in sorted({reaches[label] for label, _ in suspects}):
            group = [
                (label, self._unseen(label, found)) for label, found in suspects if reaches[label] == reach
            ]
            labels = comparison.with_dependents([label for label, found in group if len(found)], reach)
            sentences = distinct(np.concatenate([found for _, found in group]))
            table = np.array(
                self._changes(self._firings([side.rules_of(labels) for side in comparison.sides], sentences))
            )
            yield table[:, ~self._is_compared[table[0], self.corpus.sentence_at(table[1])]]
            for label in labels:
                self._is_compared[comparison.labels[label], sentences] = True

    def _unseen(self, label: str, sentences: Ints) -> Ints:
        return sentences.compress(~self._is_compared[self.comparison.labels[label], sentences])

    def _woken(self, changes: ChangeRows) -> Iterator[tuple[str, Ints]]:
        """Yield labels, with sentences in which some changes make an unedited rule match differently."""
        old, new = self.comparison.sides
        sentences = self.corpus.sentence_at(changes.starts)
        groups: defaultdict[tuple[str, Reach], list[tuple[Rule, Rule, Ints]]] = defaultdict(list)
        for before, after in self.comparison.observers if len(sentences) else ():
            names = _tested_classes(after)
            is_seen = np.append(old.ruleset.among(names), False)[changes.old_rules]
            is_seen |= np.append(new.ruleset.among(names), False)[changes.new_rules]
            if is_seen.any():
                seeing = direct_reach(after).around(self.corpus, distinct(sentences[is_seen]))
                if len(seeing := self._unseen(after.label, seeing)):
                    groups[after.label, new.reach_of([after])].append((before, after, seeing))
        for (label, _), group in groups.items():
            *rules, nearby = zip(*group, strict=True)
            olds, news = self._firings(rules, distinct(np.concatenate(nearby)))
            rows, *places = _aligned((self.comparison.successor_of[olds.rules], *olds[1:4]), news[:4])
            yield label, self.corpus.sentence_at(rows[1, np.minimum(*places) == MISSING])

    def _changes(self, firings: list[_CharacterSpans]) -> ChangeRows:
        old, new = (spans.take(np.flatnonzero(spans.lost_to == WON)) for spans in firings)
        keys = [
            (side.label_of[spans.rules], spans.starts, spans.ends)
            for side, spans in zip(self.comparison.sides, (old, new), strict=True)
        ]
        rows, before, after = _aligned(*keys)
        old, new = old.take(before), new.take(after)
        # A missing firing has MISSING as its paraphrase, so gains and losses differ too.
        differs = (old.outputs != new.outputs) | (self.comparison.successor_of[old.rules] != new.rules)
        return ChangeRows(
            *(column[differs] for column in (*rows, old.rules, new.rules, old.outputs, new.outputs))
        )

    def _causes(self, firings: list[_CharacterSpans]) -> Causes:
        keys = []
        for side, spans in zip(self.comparison.sides, firings, strict=True):
            edits = side.edit_of[spans.rules]
            keys.append(tuple(column[edits != MISSING] for column in (edits, *spans[1:4])))
        rows, before, after = _aligned(*keys)
        alike = np.array([edit.keeps_rank for edit in self.comparison.edits], bool)[rows[0]]
        return Causes(*rows[:3, (before == MISSING) | (after == MISSING) | ~alike])

    def _firings(self, rules: Sequence[Sequence[Rule]], sentences: Ints) -> list[_CharacterSpans]:
        """Return the matches of some rules of each state in some sentences, running only what they need."""
        corpus, sides = self.corpus, self.comparison.sides
        if not len(sentences):
            return [_CharacterSpans(*[sentences] * 5)] * 2
        seen = longest(map(ComparisonSide.reach_of, sides, rules)).around(corpus, sentences)
        new = corpus if len(seen) == len(corpus) else excerpts(corpus, seen)
        shifts = corpus.bounds[seen] - new.bounds[:-1]
        within = cache(lambda reach: np.isin(seen, reach.around(corpus, sentences), kind="table"))
        is_asked, result = within(Reach()), []
        for side, asked, text in zip(sides, rules, (self._earlier or new, new), strict=True):
            distances = label_distances(asked, side.ruleset) if len(seen) > len(sentences) else {}
            scopes = {label: within(reach) for label, reach in distances.items()}
            firings, wanted = run_rules(side.ruleset.only(asked), text, scopes=scopes), set(asked)
            numbers, is_wanted, writes = (
                np.array([*map(of_rule, firings.ruleset.rules)], np.intp)
                for of_rule in (side.numbers.get, wanted.__contains__, lambda rule: rule.out is not None)
            )
            rows = np.flatnonzero(is_wanted.astype(bool)[firings.rules])
            rows = rows[is_asked[firings.sentences[rows]]]
            writing, written = np.flatnonzero(writes[firings.rules[rows]]), np.zeros(len(rows), np.intp)
            paraphrases = map(firings.output, rows[writing].tolist())
            written[writing] = [self.outputs.setdefault(output, len(self.outputs)) for output in paraphrases]
            starts, ends = firings.characters(rows) + shifts[firings.sentences[rows]]
            result.append(
                _CharacterSpans(numbers[firings.rules[rows]], starts, ends, written, firings.lost_to[rows])
            )
        return result


def _tested_classes(rule: Rule) -> LabelClasses:
    nodes = walk(*(part.pattern for part in (rule, *rule.edits)))
    names = {name for node in nodes if isinstance(node, LabelRef) for name in node.names}
    return frozenset(names | {(label, None) for label in rule.uses & {BUNSETSU}})


def _aligned(old: tuple[Ints, ...], new: tuple[Ints, ...]) -> tuple[Ints, Ints, Ints]:
    """Return the distinct rows of two tables, by second column, and their indices in each or `MISSING`."""
    table = np.concatenate([old, new], axis=1)
    order = np.lexsort((*table[2:], table[0], table[1]))
    fresh = np.ones(len(order), bool)
    fresh[1:] = np.diff(table[:, order]).any(axis=0)
    places = np.full((2, fresh.sum()), MISSING)
    second = order >= len(old[0])
    places[second.astype(np.intp), np.cumsum(fresh) - 1] = order - second * len(old[0])
    return table[:, order[fresh]], places[0], places[1]
