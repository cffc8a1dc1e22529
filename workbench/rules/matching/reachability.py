"""The matcher's first pass: find the positions from which each state of an automaton can still succeed.

It runs against the reading direction, over all positions at once. Knowing these, the second pass (`matcher`)
never backtracks. A lookaround needs only this pass, and so does finding the target of a relation.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import reduce
from heapq import heappop, heappush
from itertools import chain
from typing import NamedTuple

import numpy as np

from workbench.arrays import Bools, Ints, expand_ranges
from workbench.rules.matching.agreement import (
    LOW_HALF,
    MAX_CARRIED,
    assignments,
    candidate_targets,
    too_many_choices,
    value_codes,
)
from workbench.rules.matching.automaton import DONE, Automaton, Op, compile_pattern
from workbench.rules.matching.context import EMPTY, MatchContext, SpanArrays, cached_on_instance
from workbench.rules.matching.links import links_of
from workbench.rules.matching.prefilter import candidate_sentences
from workbench.rules.matching.sentence_buffer import SentenceBuffer, batches
from workbench.rules.patterns import (
    And,
    Assertion,
    InSentences,
    LabelRef,
    Lookaround,
    MorphemePattern,
    Not,
    Or,
    Pattern,
    PatternRef,
    Relation,
    SentenceEdge,
    TurnStart,
    Where,
)
from workbench.rules.sentence_keys import sentences_passing, turns

MAX_CELLS = 100_000_000
"""The most states times positions in one buffer, which bounds the memory."""
REQUEST = "request"
"""Among a buffer's values, numbers the searches for a relation's item that its sentences are copied for."""

_COPY_COST = 8
"""Copies of a sentence may start a thread at every position, so their buffers are this much smaller."""


class NearestTargets(NamedTuple):
    """Where a relation's item matches, as seen from each position of a buffer."""

    rows: Ints
    """For each position, the row of the other columns that has the nearest such target, or -1."""
    ranks: Ints
    values: dict[str, Ints]
    """The values of the variables with which the item matches in that target."""

    def holds(self, node: Relation) -> Bools:
        """Return the positions at which the relation, or its negative, holds."""
        return self.rows < 0 if node.negated else self.rows >= 0


def buffer_capacity(state_count: int) -> int:
    """Return how many positions a buffer may have for an automaton of a given size."""
    return MAX_CELLS // (state_count + 50)  # a position costs a byte for each state, and about 50 besides


def split_into_buffers(
    context: MatchContext, sentences: Ints, capacity: int, values: Mapping[str, Ints] | None = None
) -> Iterator[SentenceBuffer]:
    """Yield buffers of about `capacity` positions that together hold `sentences`, and perhaps others."""
    if not values and len(sentences) * 2 > context.sentence_count and len(context.morphemes) < capacity:
        yield _all_sentences(context, None)  # whose masks all rules share
        return
    bounds = context.morphemes.bounds
    for batch in batches(bounds[sentences + 1] - bounds[sentences] + 1, capacity):
        batch_values = {name: column[batch] for name, column in (values or {}).items()}
        yield SentenceBuffer(context, sentences[batch], batch_values)


def buffer_groups(
    pattern: Pattern, context: MatchContext, sentences: Ints, given: Mapping[str, Ints]
) -> Iterator[Iterator[SentenceBuffer]]:
    """Yield groups of buffers, each with all the copies of some sentences that agreeing variables need."""
    capacity = buffer_capacity(len(compile_pattern(pattern).states))
    if given.keys() >= set(pattern.agreeing):
        yield from (iter([buffer]) for buffer in split_into_buffers(context, sentences, capacity, given))
        return
    capacity //= _COPY_COST
    for copies, values in assignments(pattern, context, sentences, capacity // 2, given):
        yield split_into_buffers(context, copies, capacity, values)


def viable_positions(
    automaton: Automaton, buffer: SentenceBuffer, leftward: bool = False, goal: Bools | None = None
) -> list[int]:
    """Return, for each state, the bit set of positions from which a match can end (at `goal`, if given)."""
    states = automaton.states
    viable = [0] * len(states)
    viable[DONE] = _everywhere(buffer, leftward) if goal is None else buffer.pack(goal, leftward)
    # A state is worked out only when one of its successors has changed, and the lowest goes first.
    pending = list(automaton.predecessors[DONE])
    while pending:
        number = heappop(pending)
        if pending and pending[0] == number:
            continue
        before = _step_back(automaton, number, viable, buffer, leftward)
        if before != viable[number]:
            viable[number] = before
            for predecessor in automaton.predecessors[number]:
                heappush(pending, predecessor)
    return viable


def _step_back(
    automaton: Automaton, number: int, viable: list[int], buffer: SentenceBuffer, leftward: bool
) -> int:
    """Return the positions from which carrying out a state leads to one that is viable for its successor."""
    state = automaton.states[number]
    after = viable[state.to]
    match state.op:
        case Op.SPLIT:
            return after | viable[state.otherwise]
        case Op.STEP:
            return holding_bits(buffer, (state.node, leftward)) & after << 1
        case Op.RUN:
            # An addition carries each seed through the rest of its run of ones.
            steps = holding_bits(buffer, (state.node, leftward))
            seeds = steps & after << 1
            return after | seeds | (steps + seeds ^ steps) & steps
        case Op.SPAN:
            near, far = span_positions(buffer, state.node)[:: -1 if leftward else 1]
            near = near[buffer.unpack(after, leftward)[far]] if len(near) else near
            return buffer.pack(buffer.mask_at(near), leftward) if len(near) else 0
        case Op.CHECK if isinstance(state.node, Relation) and not leftward:
            return after & buffer.pack(targets_at_state(automaton, number, buffer).holds(state.node))
        case Op.CHECK:
            return after & holding_bits(buffer, (state.node, leftward))
    return after


@cached_on_instance
def holding_bits(buffer: SentenceBuffer, key: tuple[Pattern, bool]) -> int:
    """Return where an assertion holds, or a one-morpheme node matches the next morpheme, read either way."""
    node, leftward = key
    if isinstance(node, Lookaround) and node.left == leftward:  # its bits are in the order that is needed
        automaton = compile_pattern(node.item, leftward)
        starts = viable_positions(automaton, buffer, leftward)[automaton.start]
        return starts ^ _everywhere(buffer, leftward) if node.negated else starts
    if isinstance(node, Assertion):
        return buffer.pack(assertion_mask(buffer, node), leftward)
    return buffer.pack(morpheme_mask(buffer, node), leftward) << leftward


@cached_on_instance
def _everywhere(buffer: SentenceBuffer, leftward: bool) -> int:
    return (1 << buffer.size) - 1 << (0 if leftward else -buffer.size % 8)


def shift_mask(mask: Bools, distance: int, leftward: bool) -> Bools:
    """Return, for each position, the value of `mask` at `distance` further in the reading direction."""
    shifted = np.zeros(len(mask), bool)
    if leftward:
        shifted[distance:] = mask[:-distance]
    else:
        shifted[:-distance] = mask[distance:]
    return shifted


@cached_on_instance
def morpheme_mask(buffer: SentenceBuffer, node: Pattern) -> Bools:
    """Return the slots that a one-morpheme node matches."""
    context = buffer.context
    if isinstance(node, PatternRef):
        return morpheme_mask(buffer, node.item)
    if isinstance(node, MorphemePattern) and node is not (first := context.first_equal(node)):
        return morpheme_mask(buffer, first)
    table = None if buffer.values and node.variable_counts else context.type_mask(node)
    if table is not None:
        return table.take(buffer.types, mode="wrap") & buffer.has_morpheme
    match node:
        case MorphemePattern():
            mask = context.types_passing_tests(node).take(buffer.types) & buffer.has_morpheme
            for test in (test for test in node.tests if test.key == "id"):
                mask &= np.isin(buffer.places + 1, list(map(int, test.values)))
            for key, variable in node.variables:
                if variable in buffer.values:
                    codes = value_codes(context.morphemes.vocabulary, key)
                    mask &= codes.take(buffer.types) == buffer.per_position(buffer.values[variable])
            return mask
        case LabelRef():
            return buffer.mask_at(expand_ranges(*span_positions(buffer, node))[0])
        case Not(item=item) if item.single_morpheme or isinstance(item, Assertion):
            return (
                ~(morpheme_mask if item.single_morpheme else assertion_mask)(buffer, item)
                & buffer.has_morpheme
            )
        case Not():
            return ~match_starts(buffer, node.item) & buffer.has_morpheme
    return reduce(
        np.logical_or if isinstance(node, Or) else np.logical_and,
        [morpheme_mask(buffer, child) for child in node.children],
    )


@cached_on_instance
def assertion_mask(buffer: SentenceBuffer, node: Pattern) -> Bools:
    """Return the positions at which an assertion holds."""
    match node:
        case SentenceEdge():
            return buffer.mask_at(buffer.ends if node.end else buffer.starts)
        case Where():
            passing = sentences_passing(buffer.context.whole.corpus, node.test)
            return passing[buffer.per_position(buffer.true_sentences)]
        case InSentences():
            return node.mask[buffer.per_position(buffer.true_sentences)]
        case TurnStart():
            spoken, starts = turns(buffer.context.whole.corpus)
            opens = buffer.starts[np.isin(buffer.true_sentences, spoken[starts])]
            return buffer.mask_at(opens[buffer.places[opens] == 0])
        case Relation():
            return nearest_targets(buffer, node).holds(node)
    assert isinstance(node, Lookaround)
    mask = match_starts(buffer, node.item, node.left)
    return ~mask if node.negated else mask


def nearest_targets(buffer: SentenceBuffer, node: Relation) -> NearestTargets:
    """Return a relation's targets as seen from every position."""
    return _nearest_targets(buffer, (node, _everywhere(buffer, False)))


def targets_at_state(automaton: Automaton, number: int, buffer: SentenceBuffer) -> NearestTargets:
    """Return the targets of a state's relation, at least from the positions at which a match can reach it."""
    node = automaton.states[number].node
    assert isinstance(node, Relation)
    if not node.between_bunsetsu:
        return nearest_targets(buffer, node)
    return _nearest_targets(buffer, (node, _arrivals(automaton, number, buffer)))


def _arrivals(automaton: Automaton, number: int, buffer: SentenceBuffer) -> int:
    """Return the bit set of positions after a match of any element that can come just before a state."""
    arrivals, numbers, seen = 0, [number], {number}
    for number in numbers:
        if number == automaton.start:
            return _everywhere(buffer, False)
        for predecessor in set(automaton.predecessors[number]) - seen:
            seen.add(predecessor)
            op, node, *_ = automaton.states[predecessor]
            if op is Op.SPAN:
                arrivals |= buffer.pack(buffer.mask_at(span_positions(buffer, node).ends))
            elif op in (Op.STEP, Op.RUN):
                arrivals |= holding_bits(buffer, (node, False)) >> 1
            if op not in (Op.SPAN, Op.STEP):
                numbers.append(predecessor)
    return arrivals


@cached_on_instance
def _nearest_targets(buffer: SentenceBuffer, key: tuple[Relation, int]) -> NearestTargets:
    """Return a relation's targets as seen from a bit set of positions, and perhaps from others."""
    node, asked = key
    context, links = buffer.context, links_of(buffer.context, node)
    values = {name: buffer.values[name] for name in node.variable_counts if name in buffer.values}
    if not node.between_bunsetsu or context is links.context:
        sources = buffer.sentences if node.between_bunsetsu else buffer.true_sentences
        nearest = _match_targets(node, context, sources, values)
        return nearest._replace(rows=buffer.per_position(nearest.rows))
    slots = np.flatnonzero(buffer.unpack(asked)[1:] & buffer.has_morpheme[:-1])
    copies = buffer.ends.searchsorted(slots) if values else EMPTY
    sources = links.context.morphemes.sentence_of[buffer.morpheme_edges[slots]]
    nearest = _match_targets(
        node, context, sources, {name: column[copies] for name, column in values.items()}
    )
    rows = np.full(buffer.size, -1, np.int32)
    rows[slots + 1] = nearest.rows
    return nearest._replace(rows=rows)


def _match_targets(
    node: Relation, context: MatchContext, sources: Ints, values: Mapping[str, Ints]
) -> NearestTargets:
    """Match a relation's item once in each target and for each set of values. Give each source a row."""
    links = links_of(context, node)
    candidates, low, high = candidate_targets(node, context, sources, values)
    hopeful = np.flatnonzero(low < high)
    # Number the sets of values, and give each its own run of keys, one key for each candidate.
    sets, firsts = np.zeros(len(hopeful), np.intp), hopeful[:1]
    for column in values.values():
        _, firsts, sets = np.unique(sets << 32 | column[hopeful], True, True)
        firsts = hopeful[firsts]
    low, high = sets << 32 | low[hopeful], sets << 32 | high[hopeful]
    first_keys, stop_keys = _disjoint_ranges(low, high)
    if len(firsts) > 1 and (stop_keys - first_keys).sum() > MAX_CARRIED:
        raise too_many_choices(node)
    keys = expand_ranges(first_keys, stop_keys)[0]
    ranks = candidates[keys & LOW_HALF] & LOW_HALF
    values = {name: column[firsts[keys >> 32]] for name, column in values.items()}

    matched = np.zeros(len(keys), bool)
    given = {**values, REQUEST: np.arange(len(keys))}
    for targets in chain.from_iterable(buffer_groups(node.item, links.context, links.order[ranks], given)):
        found = np.logical_or.reduceat(match_starts(targets, node.item), targets.starts)
        matched[targets.values[REQUEST][found]] = True

    requests = np.flatnonzero(matched)
    first = np.searchsorted(keys[requests], low)
    reached = np.flatnonzero(np.append(keys[requests], np.iinfo(np.int64).max)[first] < high)
    nearest = np.full(len(sources), -1)
    nearest[hopeful[reached]] = requests[first[reached]]
    return NearestTargets(nearest, ranks, values)


def _disjoint_ranges(low: Ints, high: Ints) -> tuple[Ints, Ints]:
    """Return ranges, in order and without overlap, that cover what the given ones do."""
    order = np.argsort(low, kind="stable")
    low, high = low[order], np.maximum.accumulate(high[order])
    low[1:] = np.maximum(low[1:], high[:-1])
    return low, high


def match_starts(
    buffer: SentenceBuffer, node: Pattern, leftward: bool = False, goal: Bools | None = None
) -> Bools:
    """Return the positions at which a match of `node` starts or, with `leftward`, ends.

    With `goal`, only those matches count whose other end is in that mask.
    """
    automaton = compile_pattern(node, leftward)
    return buffer.unpack(viable_positions(automaton, buffer, leftward, goal)[automaton.start], leftward)


@cached_on_instance
def span_positions(buffer: SentenceBuffer, node: Pattern) -> SpanArrays:
    """Return the spans of a `Literal`, `LabelRef` or `And` as positions, by start and the longer first."""
    return buffer.to_positions(
        _common_spans(buffer.context, node) if isinstance(node, And) else buffer.context.spans(node)
    )


@cached_on_instance
def _common_spans(context: MatchContext, node: And) -> SpanArrays:
    """Return the spans that all the items of an :and match, using a copy of the sentence for each end."""
    capacity = buffer_capacity(max(len(compile_pattern(item).states) for item in node.items))
    parts = [SpanArrays(EMPTY, EMPTY)]
    for buffer in split_into_buffers(context, candidate_sentences(node, context), capacity):
        last = np.flatnonzero(
            buffer.has_morpheme[:-1]
            & reduce(np.logical_and, [match_starts(buffer, item, True)[1:] for item in node.items])
        )
        ends = buffer.morpheme_edges[last] + 1
        for copies in split_into_buffers(
            context, context.morphemes.sentence_of[ends - 1], capacity, {"end": ends}
        ):
            goals = copies.values["end"] - copies.first_morphemes + copies.starts
            goal = copies.mask_at(goals)
            common = reduce(np.logical_and, [match_starts(copies, item, goal=goal) for item in node.items])
            starts = np.flatnonzero(common & ~goal)
            parts.append(
                SpanArrays(
                    copies.morpheme_edges[starts], copies.values["end"][np.searchsorted(goals, starts)]
                )
            )
    return SpanArrays(*map(np.concatenate, zip(*parts, strict=True))).ordered()


@cached_on_instance
def _all_sentences(context: MatchContext, _: None) -> SentenceBuffer:
    return SentenceBuffer(context, np.arange(context.sentence_count))
