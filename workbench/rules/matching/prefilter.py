"""The sentence prefilter: rule out the sentences that lack a word or label which every match needs.

The matcher runs only on the sentences that are left. `diff` asks before any layer has run, and a label
then stands for whatever its own rules need.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from workbench.arrays import Bools, Ints
from workbench.rules.matching.context import EMPTY, MatchContext, cached_on_instance
from workbench.rules.matching.links import links_of
from workbench.rules.patterns import (
    LabelRef,
    Literal,
    Lookaround,
    MorphemePattern,
    Not,
    Or,
    Pattern,
    PatternRef,
    Relation,
    Repeat,
    SentenceEdge,
    TurnStart,
    Where,
)
from workbench.rules.rule import Rule
from workbench.rules.ruleset import LabelClasses, RuleSet
from workbench.rules.sentence_keys import sentences_passing

FEW_SENTENCES = 0.01
"""Once only this share of the sentences is left, expanding a label costs more than it saves."""


def candidate_sentences(pattern: Pattern, context: MatchContext) -> Ints:
    """Return the indices of the sentences in which a pattern might match. It matches in no others."""
    mask = _sentence_mask(context, pattern) if len(context.morphemes) else np.zeros(0, bool)
    return np.arange(context.sentence_count) if mask is None else np.flatnonzero(mask)


def any_of(rules: Iterable[Rule]) -> Pattern:
    """Return a pattern for `candidate_sentences` that keeps every sentence in which one of `rules` matches.

    The texts of lexicon entries are merged without their contexts, so that one pass finds them all.
    """
    patterns = [rule.entry_word or rule.pattern for rule in rules]
    texts = frozenset().union(*(node.texts for node in patterns if isinstance(node, Literal)))
    others = [node for node in patterns if not isinstance(node, Literal)]
    return Or((Literal(texts), *others) if texts else tuple(others))


@cached_on_instance
def _sentence_mask(context: MatchContext, node: Pattern) -> Bools | None:
    """Return which sentences have all that a match of `node` needs, or None if that rules out few."""
    match node:
        case SentenceEdge() | TurnStart() | Not() | Repeat(min_count=0) | MorphemePattern(tests=()):
            return None
        case Lookaround(negated=True) | Relation(negated=True):
            return None
        case Relation() | Where() if context is not context.whole:
            return None
        case Where():
            return sentences_passing(context.corpus, node.test)
        case Relation(between_bunsetsu=False):
            targets = _sentence_mask(context, node.item)
            return None if targets is None else links_of(context, node).reaching(targets)
        case LabelRef() if not node.uses <= context.winners.keys():
            return _sentence_mask(context, _rules_of(context.ruleset, node.names))
        case Literal() | LabelRef():
            return _sentences_of(context, context.spans(node).starts)
        case PatternRef():
            return _sentence_mask(context, node.item)
        case MorphemePattern():
            if node is not (first := context.first_equal(node)):
                return _sentence_mask(context, first)
            return _sentences_with_types(context, context.types_passing_tests(node))
    if node.children and not node.variable_counts and (types := context.type_mask(node)) is not None:
        return _sentences_with_types(context, types)
    return _union(context, node.items) if isinstance(node, Or) else _intersection(context, node.children)


def _union(context: MatchContext, nodes: Iterable[Pattern]) -> Bools | None:
    union = np.zeros(context.sentence_count, bool)
    for node in nodes:
        if (mask := _sentence_mask(context, node)) is None:
            return None
        union |= mask
    return union


def _intersection(context: MatchContext, nodes: Iterable[Pattern]) -> Bools | None:
    def needs_expansion(node: Pattern) -> bool:
        return not node.uses <= context.winners.keys()

    common = None
    for node in sorted(nodes, key=needs_expansion):
        enough = FEW_SENTENCES * context.sentence_count if needs_expansion(node) else 0
        if common is not None and np.count_nonzero(common) <= enough:
            break
        if (mask := _sentence_mask(context, node)) is not None:
            common = mask if common is None else common & mask
    return common


@lru_cache(maxsize=256)
def _rules_of(ruleset: RuleSet, names: LabelClasses) -> Pattern:
    return any_of(ruleset.rules[number] for number in np.flatnonzero(ruleset.among(names)))


def _sentences_with_types(context: MatchContext, types: Bools) -> Bools | None:
    count = context.type_counts[types.nonzero()].sum()
    if count > context.sentence_count:
        return None
    return _sentences_of(context, context.occurrences(types) if count else EMPTY)


def _sentences_of(context: MatchContext, morphemes: Ints) -> Bools:
    mask = np.zeros(context.sentence_count, bool)
    mask[context.morphemes.sentence_of[morphemes]] = True
    return mask
