"""The matcher's second pass: from every start at once, follow the preferred path that can succeed.

The first pass (`reachability`) has found which paths can, so the result is that of a backtracking matcher,
without any backtracking.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from workbench.arrays import Bools, Ints, distinct
from workbench.rules.matching.agreement import LOW_HALF
from workbench.rules.matching.automaton import DONE, Automaton, Op, compile_pattern
from workbench.rules.matching.context import EMPTY, MatchContext, cached_on_instance
from workbench.rules.matching.links import Links, links_of
from workbench.rules.matching.matches import CaptureRows, Matches, concatenate_matches, leftmost_disjoint
from workbench.rules.matching.prefilter import candidate_sentences
from workbench.rules.matching.reachability import (
    REQUEST,
    NearestTargets,
    assertion_mask,
    buffer_capacity,
    buffer_groups,
    holding_bits,
    span_positions,
    split_into_buffers,
    targets_at_state,
    viable_positions,
)
from workbench.rules.matching.sentence_buffer import PositionSet, SentenceBuffer
from workbench.rules.needs import runnable_sentences
from workbench.rules.patterns import Capture, Pattern, Relation
from workbench.rules.rule import Rule

_WHOLE_MATCH = ""
"""The variable that captures all that a relation's item matched."""


def match_rule(rule: Rule, context: MatchContext, scope: Bools | None = None) -> Matches:
    """Return a rule's matches that are long enough, from the left without overlap, at least in `scope`."""
    sentences = candidate_sentences(rule.pattern, context)
    sentences = sentences if scope is None else sentences[scope[sentences]]
    starts, ends, captures = match_everywhere(rule.pattern, context, sentences)
    if len(starts) and (rule.min_morphemes > 1 or rule.min_chars):
        characters = context.morphemes.ends[ends - 1] - context.morphemes.starts[starts]
        long_enough = (ends - starts >= rule.min_morphemes) & (characters >= rule.min_chars)
        starts, ends = starts[long_enough], ends[long_enough]
    if len(starts) < 2:
        return Matches(starts, ends, captures)
    selected = np.flatnonzero(leftmost_disjoint(starts, ends))
    return Matches(starts[selected], ends[selected], captures)


def match_everywhere(pattern: Pattern, context: MatchContext, sentences: Ints | None = None) -> Matches:
    """Return the preferred match from each morpheme, unless it is empty. These matches may overlap."""
    if sentences is None:
        sentences = candidate_sentences(pattern, context)
    if not pattern.discourse_tests:
        return _match_sentences(pattern, context, sentences, {})
    runnable = runnable_sentences(pattern, context.corpus, context.ruleset)
    starts, ends, captures = _match_sentences(pattern, context, sentences[runnable[sentences]], {})
    was_run = runnable[context.morphemes.sentence_of[starts]]  # a shared buffer holds other sentences too
    return Matches(starts[was_run], ends[was_run], captures)


def _match_sentences(
    pattern: Pattern, context: MatchContext, sentences: Ints, given: Mapping[str, Ints]
) -> Matches:
    if not len(sentences):
        return Matches(EMPTY, EMPTY, [])
    automaton, has_copies = compile_pattern(pattern), not given.keys() >= set(pattern.agreeing)
    groups = buffer_groups(pattern, context, sentences, given)
    return concatenate_matches([_match_copies(automaton, buffers, has_copies) for buffers in groups])


def _partner_captures(
    links: Links, node: Relation, nearest: NearestTargets, requests: Ints
) -> list[CaptureRows]:
    """Return, for some rows of `nearest`, the item's leftmost match and then all that it captured."""
    targets = links.order[nearest.ranks[requests]]
    given = {name: column[requests] for name, column in nearest.values.items()} | {REQUEST: requests}
    bounds = links.context.morphemes.bounds
    captures = [CaptureRows(frozenset([node.name]), requests, bounds[targets], bounds[targets + 1])]
    for rows in _match_sentences(_captured_whole(node.item), links.context, targets, given).captures:
        if _WHOLE_MATCH in rows.variables:
            indices = np.searchsorted(requests, rows.matches)
            captures[0].starts[indices], captures[0].ends[indices] = rows.starts, rows.ends
        else:
            names = (name if name[0] == "?" else f"{node.name}/{name}" for name in rows.variables)
            captures.append(rows._replace(variables=frozenset(names)))
    return captures


@lru_cache(maxsize=1024)
def _captured_whole(pattern: Pattern) -> Pattern:
    return Capture(pattern, _WHOLE_MATCH)


def _match_copies(automaton: Automaton, buffers: Iterable[SentenceBuffer], has_copies: bool) -> Matches:
    """Return the preferred match from each start, where a sentence's copies may fill several buffers."""
    parts, logs = [], []
    for buffer in buffers:
        forward = _ForwardPass(automaton, buffer, has_copies)
        parts.append(forward.matches())
        logs.append(forward.choices)
    if len(parts) == 1:
        return parts[0]
    # Passes are compared as the threads within one are: the first choice in which they differ decides.
    best: dict[int, tuple[list[int], int]] = {}
    for number, log in enumerate(logs):
        paths = defaultdict(list)
        for starts, costs in log:
            for start, cost in zip(starts.tolist(), costs.tolist(), strict=True):
                paths[start].append(cost)
        for start, path in paths.items():
            best[start] = min(best.get(start, (path, number)), (path, number))
    winners = np.array([(start, number) for start, (_, number) in best.items()], np.intp).reshape(-1, 2)
    starts, ends, captures = concatenate_matches(
        [part.starting_at(winners[winners[:, 1] == number, 0]) for number, part in enumerate(parts)]
    )
    order = np.argsort(starts)
    return Matches(starts[order], ends[order], captures)


def lookaround_holds(node: Pattern, context: MatchContext, morphemes: Ints, after: bool) -> Bools:
    """Return whether a lookaround holds before each of some morphemes or, with `after`, after each."""
    result = np.zeros(len(morphemes), bool)
    owners = context.morphemes.sentence_of[morphemes]
    sentences = np.flatnonzero(np.bincount(owners))
    for buffer in split_into_buffers(
        context, sentences, buffer_capacity(len(compile_pattern(node.children[0]).states))
    ):
        inside = np.flatnonzero((owners >= buffer.sentences[0]) & (owners <= buffer.sentences[-1]))
        result[inside] = assertion_mask(buffer, node)[
            morphemes[inside] + buffer.shifts[owners[inside]] + after
        ]
    return result


def _nonempty_in_order(keys: Ints, starts: Ints, ends: Ints) -> Ints | slice:
    """Select the spans that are not empty, in the order of their keys. Most often all are so."""
    if (keys[1:] >= keys[:-1]).all() and (ends > starts).all():
        return slice(None)
    order = np.argsort(keys, kind="stable")
    return order[ends[order] > starts[order]]


class _ForwardPass:
    """Runs one thread through the automaton from each position at which a match starts. None ever fails.

    Threads with the same key compete for one match. The key is the morpheme at which they start or, in a
    buffer of a relation's targets, the request, for which only the leftmost match is wanted.
    """

    def __init__(self, automaton: Automaton, buffer: SentenceBuffer, has_copies: bool) -> None:
        self.automaton, self.buffer, self.has_copies = automaton, buffer, has_copies
        self.viable = viable_positions(automaton, buffer)
        self.cache: dict[Any, Any] = {}
        if not self.viable[automaton.start]:
            self.origins = self.keys = EMPTY
        elif REQUEST in buffer.values:
            positions = np.append(np.flatnonzero(self._viable_mask(automaton.start)), buffer.size)
            leftmost = positions[np.searchsorted(positions, buffer.starts)]
            matching = leftmost <= buffer.ends
            self.origins, self.keys = leftmost[matching], buffer.values[REQUEST][matching]
        else:
            self.origins = np.flatnonzero(self._viable_mask(automaton.start) & buffer.has_morpheme)
            self.keys = buffer.morpheme_edges[self.origins] if len(self.origins) else EMPTY
        self.partners: list[CaptureRows] = []
        """What relations matched and captured, with threads in place of matches."""
        self.choices: list[tuple[Ints, Ints]] = []
        """For copies of sentences: the keys that made each choice, and its cost. The lower is preferred."""
        self.waiting: defaultdict[int, list[tuple[Ints, Ints]]] = defaultdict(list)
        self.opened: dict[Pattern, Ints] = {}
        self.captured: defaultdict[Pattern, list[tuple[Ints, Ints, Ints]]] = defaultdict(list)

    def matches(self) -> Matches:
        """Run all the threads to the end, and return their matches."""
        if not len(self.origins):
            return Matches(EMPTY, EMPTY, [])
        threads: Ints = np.arange(len(self.origins))
        if self.has_copies:
            threads = threads[self._best(threads, self.buffer.morpheme_edges[self.origins])]
        self._send(self.automaton.start, threads, self.origins[threads])
        while (number := max(self.waiting)) != DONE:  # the highest first, so that threads travel together
            self._advance(number, *self._gather(number))
        threads, positions = self._gather(DONE)
        chosen = self._one_per_start(threads)
        starts, ends = (
            self.keys[threads[chosen]],
            self.buffer.morpheme_edges[positions[chosen]],
        )
        order = _nonempty_in_order(starts, starts, ends)
        captures = [self._captures(node) for node in self.captured]
        if self.partners:
            finished = threads[chosen][np.argsort(starts, kind="stable")]
            captures += [rows.copied_to(finished, self.keys[finished]) for rows in self.partners]
        return Matches(starts[order], ends[order], captures)

    def _advance(self, number: int, threads: Ints, positions: Ints) -> None:
        """Carry out one state for the threads that wait at it, and send them on."""
        state = self.automaton.states[number]
        match state.op:
            case Op.STEP:
                positions = positions + 1
            case Op.RUN | Op.SPAN:
                lengths = self._lengths(number, positions)
                best = self._best(threads, lengths if state.lazy else -lengths)
                threads, positions = threads[best], (positions + lengths)[best]
            case Op.SPLIT:
                first = self._viable_mask(state.to)[positions]
                best = self._best(threads, (~first).view(np.int8))
                threads, positions, first = threads[best], positions[best], first[best]
                second = ~first
                self._send(state.otherwise, threads[second], positions[second])
                threads, positions = threads[first], positions[first]
            case Op.CHECK if isinstance(state.node, Relation) and not state.node.negated:
                threads, positions = self._follow(number, state.node, threads, positions)
            case Op.OPEN:
                if state.node not in self.opened:
                    self.opened[state.node] = np.zeros(len(self.origins), np.intp)
                self.opened[state.node][threads] = positions
            case Op.CLOSE:
                chosen = self._one_per_start(threads)
                closing = threads[chosen]
                self.captured[state.node].append(
                    (closing, self.opened[state.node][closing], positions[chosen])
                )
        self._send(state.to, threads, positions)

    def _follow(self, number: int, node: Relation, threads: Ints, positions: Ints) -> tuple[Ints, Ints]:
        """Record each thread's partner, and return the threads whose values gave the best one.

        That is the one in the nearest target, then the leftmost, then with its variables nearest its start.
        """
        order = np.argsort(threads, kind="stable")
        threads, positions = threads[order], positions[order]
        nearest = targets_at_state(self.automaton, number, self.buffer)
        requests = nearest.rows[positions].astype(np.intp)
        captures = _partner_captures(links_of(self.buffer.context, node), node, nearest, distinct(requests))
        captures = [rows.copied_to(requests, threads) for rows in captures]
        self.partners += captures
        if not self.has_copies:
            return threads, positions
        starts = captures[0].starts
        costs = [nearest.ranks[requests], starts]
        for variable in sorted(nearest.values):
            costs.append(np.full(len(threads), LOW_HALF))
            for rows in (rows for rows in captures if variable in rows.variables):
                indices = np.searchsorted(threads, rows.matches)
                np.minimum.at(costs[-1], indices, abs(rows.starts - starts[indices]))
        best: Ints = np.arange(len(threads))
        for cost in costs:
            best = best[self._best(threads[best], cost[best])]
        return threads[best], positions[best]

    @cached_on_instance
    def _viable_mask(self, number: int) -> Bools:
        return self.buffer.unpack(self.viable[number])

    def _lengths(self, number: int, positions: Ints) -> Ints:
        """Return how many morphemes a run or a span takes from each of some viable positions."""
        if self.automaton.states[number].op is Op.SPAN:
            starts, ends = self._viable_spans(number)
            return ends[starts.searchsorted(positions)] - positions
        return self._run_ends(number).distances_from(positions)

    @cached_on_instance
    def _viable_spans(self, number: int) -> tuple[Ints, Ints]:
        state = self.automaton.states[number]
        starts, ends = span_positions(self.buffer, state.node)
        viable = np.flatnonzero(self._viable_mask(state.to)[ends])
        return starts[viable], ends[viable]

    @cached_on_instance
    def _run_ends(self, number: int) -> PositionSet:
        state = self.automaton.states[number]
        ends = self.viable[state.to]
        if not state.lazy:  # go on while the next morpheme can be taken and success stays in reach
            ends ^= ends & holding_bits(self.buffer, (state.node, False)) & self.viable[number] << 1
        return PositionSet(self.buffer, ends)

    def _best(self, threads: Ints, costs: Ints) -> Bools | slice:
        """Select, of the threads with one key in the copies of a sentence, those that choose best.

        Such threads move in step for as long as they choose alike, so they always meet here together.
        """
        if not self.has_copies:
            return slice(None)
        starts, groups = np.unique(self.keys[threads], return_inverse=True)
        lowest = np.full(len(starts), costs.max())
        np.minimum.at(lowest, groups, costs)
        self.choices.append((starts, lowest))
        best: Bools = costs == lowest[groups]
        return best

    def _one_per_start(self, threads: Ints) -> Ints | slice:
        """Select one of each group of threads that move in step, since all capture the same."""
        if not self.has_copies:
            return slice(None)
        return np.unique(self.keys[threads], return_index=True)[1]

    def _captures(self, node: Pattern) -> CaptureRows:
        threads, starts, ends = map(np.concatenate, zip(*self.captured[node], strict=True))
        edges = self.buffer.morpheme_edges
        matches = self.keys[threads]
        order = _nonempty_in_order(matches, starts, ends)
        variables = frozenset([node.variable]) if isinstance(node, Capture) else node.captured
        return CaptureRows(variables, matches[order], edges[starts[order]], edges[ends[order]])

    def _send(self, number: int, threads: Ints, positions: Ints) -> None:
        if len(threads):
            self.waiting[number].append((threads, positions))

    def _gather(self, number: int) -> tuple[Ints, Ints]:
        arrivals = self.waiting.pop(number)
        if len(arrivals) == 1:
            return arrivals[0]
        threads, positions = map(np.concatenate, zip(*arrivals, strict=True))
        return threads, positions
