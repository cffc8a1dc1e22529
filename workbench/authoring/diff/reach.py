"""How far apart two sentences can be if the firings of one depend on the other."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from workbench.arrays import Ints, distinct
from workbench.corpus.corpus import Corpus
from workbench.readers.tables.headers import SPEAKER
from workbench.rules.needs import needs_of
from workbench.rules.patterns import Pattern, Relation, TurnStart, Where
from workbench.rules.rule import Rule
from workbench.rules.ruleset import RuleSet
from workbench.rules.sentence_keys import turns


class Reach(NamedTuple):
    """The most steps to a neighbouring sentence, and to a neighbouring turn, that rules take in a row."""

    sentences: int = 0
    turns: int = 0

    def around(self, corpus: Corpus, sentences: Ints) -> Ints:
        """Return, in order, the sentences within this reach of some, whatever the order of the steps."""
        if not any(self) or not len(sentences):
            return sentences
        every = np.arange(len(corpus))
        sentences = _widened(corpus, every, sentences, self.sentences)
        if self.turns:
            spoken, starts = turns(corpus)
            with_speakers = np.isin(corpus.document_of, corpus.document_of[spoken])
            # Here a sentence without a speaker goes with the turn before it, or else stands as a turn.
            opens = (corpus.positions == 0) | ~with_speakers | np.isin(every, spoken[starts])
            for _ in range(self.turns):
                in_turns = _widened(corpus, np.cumsum(opens), sentences[with_speakers[sentences]], 1)
                sentences = _widened(corpus, every, distinct(np.append(sentences, in_turns)), self.sentences)
        return sentences


def reaches_of(ruleset: RuleSet) -> dict[Rule, Reach]:
    """Return the reach, through labels and edits too, of each rule that can see another sentence."""

    @cache
    def of_label(label: str) -> Reach:
        numbers = ruleset.labels[label] if label in ruleset.discourse_labels else ()
        return longest(of_pattern(ruleset.rules[number].pattern) for number in numbers)

    def of_pattern(pattern: Pattern) -> Reach:
        return _sum(_own_reach(pattern), longest(map(of_label, pattern.uses)))

    reaches = {
        rule: _sum(*(of_pattern(part.pattern) for part in (rule, *rule.edits)))
        for rule in ruleset.rules
        if rule.out or rule.label in ruleset.discourse_labels
    }
    return {rule: reach for rule, reach in reaches.items() if any(reach)}


def direct_reach(rule: Rule) -> Reach:
    """Return how far from its match a rule and its edits test for a label."""
    return _sum(*(_own_reach(part.pattern) for part in (rule, *rule.edits)))


def label_distances(rules: Sequence[Rule], ruleset: RuleSet) -> dict[str, Reach]:
    """Return how far from the matches of some rules each label is needed, their own included."""
    distances = {rule.label: Reach() for rule in rules}

    def need(labels: Iterable[str], reach: Reach) -> None:
        for label in labels:
            distances[label] = longest([reach, distances.get(label, reach)])

    for rule in rules:
        need(rule.uses, direct_reach(rule))
    used = {label for rule in rules for label in rule.uses}
    for label in (label for layer in reversed(ruleset.layers) for label in layer if label in used):
        for pattern in (ruleset.rules[number].pattern for number in ruleset.labels[label]):
            if pattern.uses:
                used |= pattern.uses
                need(pattern.uses, _sum(distances[label], _own_reach(pattern)))
    return distances


def longest(reaches: Iterable[Reach]) -> Reach:
    """Return a reach that covers each of some."""
    return Reach(*map(max, zip(Reach(), *reaches, strict=True)))


def _own_reach(node: Pattern) -> Reach:
    if not node.discourse_tests:
        return Reach()
    step = Reach()
    if isinstance(node, Relation) and not node.between_bunsetsu:
        step = Reach(0, 1) if node.name.endswith("turn") else Reach(node.within, 0)
    elif isinstance(node, TurnStart | Where) and SPEAKER in needs_of(node):
        step = Reach(0, 1)  # whether the document has speakers at all shows only in a turn nearby
    return _sum(step, longest(map(_own_reach, node.children)))


def _sum(*reaches: Reach) -> Reach:
    return Reach(*map(sum, zip(*reaches, strict=True)))


def _widened(corpus: Corpus, units: Ints, sentences: Ints, steps: int) -> Ints:
    """Return the sentences whose unit is at most `steps` from that of one of `sentences`, in its document."""
    if not steps:
        return sentences
    keys = units + corpus.document_of * (steps + 1)
    nearby = np.searchsorted(keys[sentences], [keys - steps, keys + steps + 1])
    return np.flatnonzero(nearby[0] < nearby[1])
