"""Tests which arms of :or a rule's examples reach, by matching variants of the rule that lack some arms.

Context captures nothing, so a match can't say which arms it took. But if the matches differ without an arm,
it was reached. The examples are copied for each variant, and each arm is switched off in the copies of the
variants that lack it. So the engine runs a rule once, however many arms it has.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from workbench.arrays import Bools, Ints, bounds_of, expand_ranges
from workbench.authoring.examples import as_standalone_rule, read_examples
from workbench.corpus.corpus import MORPHEMES
from workbench.corpus.excerpts import excerpts
from workbench.pipeline.workspace import Workspace
from workbench.rules.matching.context import MatchContext
from workbench.rules.matching.engine import context_of, run_rules
from workbench.rules.matching.matcher import match_everywhere
from workbench.rules.matching.prefilter import candidate_sentences
from workbench.rules.patterns import (
    And,
    Compound,
    InSentences,
    MorphemePattern,
    Not,
    Or,
    Pattern,
    Seq,
    Wrapper,
)
from workbench.rules.rule import Example, Rule

Alternative = tuple[Or, int]
"""An arm, as its `:or` and its index."""
_Variant = frozenset[Alternative]
"""The arms that are switched off."""
_Comparisons = dict[Alternative, list[tuple[_Variant, _Variant]]]
"""For each arm, the pairs of variants that differ in it alone."""

_NEVER = Not(MorphemePattern())


class ArmTester:
    """The examples of some definitions, all analysed and labelled at once."""

    def __init__(self, workspace: Workspace, examples: Mapping[Rule, Sequence[Example]]) -> None:
        ruleset = workspace.ruleset
        texts = {rule: tuple(example.text for example in examples[rule]) for rule in examples}
        owners = {key: rule for rule, key in texts.items()}  # the entries of a class share their examples
        cases = [([rule], example) for rule in owners.values() for example in examples[rule]]
        corpus = read_examples(cases, ruleset, workspace)[1]
        assert corpus is not None
        bounds = corpus.document_bounds[bounds_of(list(map(len, owners)))].tolist()
        sentences = {key: range(*edges) for key, edges in zip(owners, pairwise(bounds), strict=True)}
        self._sentences = {rule: sentences[key] for rule, key in texts.items()}
        scopes: defaultdict[str, Bools] = defaultdict(lambda: np.zeros(len(corpus), bool))
        for rule, span in self._sentences.items():
            for label in rule.pattern.uses:
                scopes[label][span.start : span.stop] = True
        for label in (label for layer in reversed(ruleset.layers) for label in layer if label in scopes):
            for used in ruleset.uses[label]:
                scopes[used] |= scopes[label]
        needed = ruleset.only(rule for rule in ruleset.rules if rule.label in scopes)
        firings = run_rules(needed, corpus, scopes=scopes)
        self._context = context = context_of(firings, corpus)
        self._texts = frozenset[str]().union(*(rule.pattern.literal_texts for rule in examples))
        context.expect(len(examples), self._texts)
        self._candidates = cache(lambda node: candidate_sentences(node, context))

    def reached(self, questions: Mapping[Rule, Collection[Alternative]]) -> dict[Rule, set[Alternative]]:
        """Return, of the arms given for each of some definitions, those that its examples reach."""
        possible = {rule: self._possible_arms(rule) for rule in questions}
        comparisons = {rule: _comparisons(arms, possible[rule]) for rule, arms in questions.items()}
        variants = {
            rule: list({variant for pairs in by_arm.values() for pair in pairs for variant in pair})
            for rule, by_arm in comparisons.items()
            if by_arm
        }
        reached: dict[Rule, set[Alternative]] = {rule: set() for rule in questions}
        if not variants:
            return reached
        copies = [np.tile(self._sentences[rule], (len(variants[rule]), 1)) for rule in variants]
        in_discourse = any(rule.pattern.discourse_tests for rule in variants)
        context = self._copied(np.concatenate(copies, axis=None), in_discourse)
        for rule, table, first in zip(variants, copies, bounds_of([c.size for c in copies]), strict=False):
            rows = dict(zip(variants[rule], np.arange(table.size).reshape(table.shape) + first, strict=True))
            matches = _matches(rule, possible[rule], rows, context)
            reached[rule] = {
                arm
                for arm, pairs in comparisons[rule].items()
                if any(matches[with_arm] != matches[without] for with_arm, without in pairs)
            }
        context.clear()
        return reached

    def _possible_arms(self, rule: Rule) -> dict[Or, list[int]]:
        """Return the arms of each `:or` that the prefilter doesn't rule out in a rule's examples."""
        sentences = self._sentences[rule]
        arms: dict[Or, list[int]] = {}

        @cache
        def is_possible(node: Pattern) -> bool:
            first, stop = self._candidates(node).searchsorted((sentences.start, sentences.stop)).tolist()
            if first == stop:
                return False
            children = node.children if node.choices else ()
            indices = [index for index, child in enumerate(children) if is_possible(child)]
            if isinstance(node, Or):
                arms[node] = indices
            return True

        is_possible(rule.pattern)
        return arms

    def _copied(self, sentences: Ints, in_discourse: bool) -> MatchContext:
        """Return a context of copies of some sentences, with their labels and perhaps their documents."""
        morphemes = self._context.morphemes
        copies = morphemes.select(sentences)
        corpus = self._context.corpus
        text = excerpts(corpus, sentences).with_layers({MORPHEMES: copies}) if in_discourse else copies
        context = MatchContext(self._context.ruleset, text)
        context.expect(len(sentences), self._texts)
        lows, highs = morphemes.bounds[sentences], morphemes.bounds[sentences + 1]
        for label, (rules, starts, ends) in self._context.winners.items():
            rows, owners = expand_ranges(*starts.searchsorted([lows, highs]))
            shifts = copies.bounds[owners] - lows[owners]
            context.winners[label] = rules[rows], starts[rows] + shifts, ends[rows] + shifts
        return context


def _comparisons(arms: Collection[Alternative], possible: Mapping[Or, list[int]]) -> _Comparisons:
    """Leave each arm out of the whole rule, and of one without the later arms, which can stand in for it."""
    return {
        (node, index): [(base, base | {(node, index)}) for base in {frozenset(), later}]
        for node, index in arms
        if index in possible.get(node, ())
        for later in [frozenset((node, other) for other in possible[node] if other > index)]
    }


def _matches(
    rule: Rule, possible: Mapping[Or, list[int]], variants: Mapping[_Variant, Ints], context: MatchContext
) -> dict[_Variant, bytes]:
    """Return the matches of each variant of a rule in its own sentences, in a form that can be compared."""
    switched_off: dict[Alternative, list[Ints]] = {}
    for variant, sentences in variants.items():
        for arm in variant:
            switched_off.setdefault(arm, []).append(sentences)

    def switchable(node: Or, index: int) -> Pattern:
        arm = rebuilt(node.items[index])
        if (node, index) not in switched_off:
            return arm
        is_on = np.ones(context.sentence_count, bool)
        is_on[switched_off[node, index]] = False
        return And((arm, Not(InSentences(~is_on)))) if arm.single_morpheme else Seq((InSentences(is_on), arm))

    @cache
    def rebuilt(node: Pattern) -> Pattern:
        """Nodes that don't change stay themselves, and so keep what the engine remembers of them."""
        if not node.choices:
            return node
        if isinstance(node, Or):
            children = tuple(switchable(node, index) for index in possible.get(node, ())) or (_NEVER,)
        else:
            children = tuple(map(rebuilt, node.children))
        if children != node.children and isinstance(node, Compound):
            return replace(node, items=children)
        if children != node.children and isinstance(node, Wrapper):
            return replace(node, item=children[0])
        return node

    pattern = rebuilt(as_standalone_rule(rule).pattern)
    table = np.array(list(variants.values()))
    starts, ends, _ = match_everywhere(pattern, context, table.ravel())
    edges = context.morphemes.bounds[np.append(table[:, 0], table[-1, -1] + 1)]
    lengths = np.zeros(edges[-1] - edges[0], np.intp)
    inside = (starts >= edges[0]) & (starts < edges[-1])
    lengths[starts[inside] - edges[0]] = (ends - starts)[inside]
    return dict(zip(variants, map(bytes, lengths.reshape(len(variants), -1)), strict=True))
