"""Running a rule set: layer by layer, each label's rules are matched and then compete."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Mapping, Set
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import pairwise
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from workbench.arrays import Bools, Ints, bounds_of, expand_ranges, split_evenly
from workbench.corpus.corpus import Corpus
from workbench.corpus.morphemes import Morphemes, Vocabulary
from workbench.parallel import parallel_map
from workbench.rules.firings import WON, Firings, Partners, shift_bindings, shift_winners
from workbench.rules.matching.competition import compete, precedence_of
from workbench.rules.matching.context import EMPTY, MatchContext
from workbench.rules.matching.entries import EntryMatcher
from workbench.rules.matching.matcher import match_rule
from workbench.rules.matching.matches import CaptureRows, bindings_at
from workbench.rules.matching.rewriting import Rewriter
from workbench.rules.rule import Bindings, Rule
from workbench.rules.ruleset import RuleSet

PIECE = 400_000
"""Morphemes matched at a time: enough to hide NumPy's cost for each call, few enough for the CPU's cache."""

Seconds = dict[tuple[int, ...], float]
"""The time taken, keyed by rule numbers: one for a rule, several for entries that are matched together."""
Scopes = Mapping[str, Bools]
"""For some labels, the only sentences in which their firings are needed."""


class _FiringColumns(NamedTuple):
    """The firings on the morphemes, or on one piece of them, counted from its start."""

    rules: Ints
    starts: Ints
    ends: Ints
    lost_to: Ints


class _LabelPlan(NamedTuple):
    """How one label's rules are matched. They are known by their indices within the label."""

    entries: EntryMatcher | None
    """The matcher of all the plain lexicon entries."""
    separate: list[int]
    """The other rules, which are matched one at a time."""
    literal_texts: frozenset[str]
    """The texts that the rules look for, apart from the words of plain entries."""
    precedence: Ints


_Captures = dict[int, list[CaptureRows]]
"""What each rule captured, by rule number."""


def run_rules(
    ruleset: RuleSet, text: Corpus | Morphemes, seconds: Seconds | None = None, scopes: Scopes | None = None
) -> Firings:
    """Return every match of every rule and lexicon entry in an analysed corpus, winners and losers.

    Labels that see one sentence at a time are matched on a long text in pieces, in parallel. The others
    follow on the whole, so no cut hides a neighbour. If `seconds` is given, each rule's time is added to it.
    A label that has one of `scopes` may lack firings, or have false ones, in the other sentences.
    """
    morphemes = text.morphemes if isinstance(text, Corpus) else text
    pieces = split_evenly(morphemes.bounds, PIECE)
    # Matching never reads the text. The vocabulary is sent once, so a worker keeps what it derives from it.
    bare = replace(morphemes, body="", vocabulary=Vocabulary(0, {}))
    scopes = scopes or {}
    parts = (
        (
            bare.slice(piece, range(0)),
            {label: mask[piece.start : piece.stop] for label, mask in scopes.items()},
        )
        for piece in pieces
    )
    match = partial(_match_piece, ruleset, morphemes.vocabulary, seconds)
    matched, captures = zip(*parallel_map(match, parts, len(pieces)), strict=True)
    offsets = morphemes.bounds[[sentences.start for sentences in pieces]].tolist()
    first_firings = bounds_of([len(columns.rules) for columns in matched]).tolist()
    # The columns are most of a long text's memory, so they are widened only in their last copy.
    dtype: type[np.integer[Any]] = np.int32 if ruleset.discourse_labels else np.intp
    rules, starts, ends, lost_to = (
        np.concatenate(column, dtype=dtype) for column in zip(*matched, strict=True)
    )
    del matched
    for offset, (first, stop) in zip(offsets[1:], pairwise(first_firings[1:]), strict=True):
        starts[first:stop] += offset
        ends[first:stop] += offset
        lost_to[first:stop] = shift_winners(lost_to[first:stop], first)

    columns = _FiringColumns(rules, starts, ends, lost_to)
    whole_captures: _Captures = {}
    if labels := ruleset.discourse_labels:
        used = {label for later in labels for label in ruleset.uses[later]} - labels
        context = _context_with_winners(ruleset, text, columns, used)
        columns = _inserted(
            _in_text_order(_match_labels(labels, context, whole_captures, seconds, scopes)), columns
        )

    def bindings(number: int) -> Bindings:
        rule, start = int(columns.rules[number]), int(columns.starts[number])
        piece = bisect_right(offsets, start) - 1
        offset, by_rule = (0, whole_captures) if rule in whole_captures else (offsets[piece], captures[piece])
        rows = by_rule.get(rule)
        return (
            shift_bindings(bindings_at(ruleset.rules[rule].pattern, rows, start - offset), offset)
            if rows
            else {}
        )

    @cache
    def rewriter() -> Rewriter:
        """Return a rewriter for the few sentences that have a paraphrase, made on first use."""
        rewrites = np.array([rule.out is not None for rule in ruleset.rules])[columns.rules]
        fired = [ruleset.rules[number] for number in set(columns.rules[rewrites].tolist())]
        used = {label for rule in fired for edit in rule.edits for label in edit.pattern.uses}
        edits_partners = any(rule.pattern.relations and rule.edits for rule in fired)
        sentences = np.flatnonzero(np.bincount(morphemes.sentence_of[columns.starts[rewrites]]))
        return Rewriter(
            _context_with_winners(ruleset, text, columns, used), None if edits_partners else sentences
        )

    def output(number: int) -> str | None:
        rule = ruleset.rules[columns.rules[number]]
        return None if rule.out is None else rewriter().output(rule, bindings(number))

    return Firings(ruleset, morphemes, *columns, output, bindings, _partners(columns, whole_captures))


def context_of(firings: Firings, corpus: Corpus | None = None) -> MatchContext:
    """Return a context with the winners of all labels, in which further patterns can be matched."""
    text = firings.morphemes if corpus is None else corpus
    return _context_with_winners(firings.ruleset, text, firings, firings.ruleset.labels)


def _match_label(
    label: str, context: MatchContext, captures: _Captures, seconds: Seconds | None, scope: Bools | None
) -> tuple[Ints, Ints, Ints, Ints]:
    """Return the columns of one label's firings, sorted by start, and add to `captures`."""
    plan, numbers = _plan(context.ruleset)[label], context.ruleset.labels[label]
    start_time = perf_counter()
    parts = [plan.entries.match(context, scope)] if plan.entries else []
    if seconds is not None and plan.entries:
        _add_time(seconds, tuple(np.delete(numbers, plan.separate).tolist()), start_time)
    for index in plan.separate:
        start_time, number = perf_counter(), numbers[index]
        starts, ends, captures[number] = match_rule(context.ruleset.rules[number], context, scope)
        if seconds is not None:
            _add_time(seconds, (number,), start_time)
        if len(starts):
            parts.append((np.full(len(starts), index), starts, ends))
    if not any(len(part[0]) for part in parts):
        return (EMPTY,) * 4
    indices, starts, ends = map(np.concatenate, zip(*parts, strict=True))
    if plan.entries or len(parts) > 1:
        order = np.argsort(starts, kind="stable")
        indices, starts, ends = indices[order], starts[order], ends[order]
        lost_to = compete(plan.precedence, indices, starts, ends, context.morphemes)
    else:  # the matches of one rule are in order and never overlap
        lost_to = np.full(len(starts), WON)
    return np.array(numbers)[indices], starts, ends, lost_to


def _match_piece(
    ruleset: RuleSet, vocabulary: Vocabulary, seconds: Seconds | None, piece: tuple[Morphemes, Scopes]
) -> tuple[_FiringColumns, _Captures]:
    """Match the labels that see one sentence at a time, and return the firings in text order."""
    captures: _Captures = {}
    labels = ruleset.labels.keys() - ruleset.discourse_labels
    morphemes, scopes = piece
    context = MatchContext(ruleset, replace(morphemes, vocabulary=vocabulary))
    columns = _in_text_order(_match_labels(labels, context, captures, seconds, scopes))
    return _FiringColumns(*(column.astype(np.int32) for column in columns)), captures


def _match_labels(
    labels: Set[str], context: MatchContext, captures: _Captures, seconds: Seconds | None, scopes: Scopes
) -> list[_FiringColumns]:
    """Match some labels layer by layer, and return the firings of each."""
    parts = []
    plans = [_plan(context.ruleset)[label] for label in labels]
    texts = frozenset[str]().union(*(plan.literal_texts for plan in plans))
    context.expect(sum(len(plan.separate) for plan in plans), texts)
    for label in (label for layer in context.ruleset.layers for label in layer if label in labels):
        parts.append(
            columns := _FiringColumns(*_match_label(label, context, captures, seconds, scopes.get(label)))
        )
        won = columns.lost_to == WON
        context.winners[label] = columns.rules[won], columns.starts[won], columns.ends[won]
    context.clear()
    return parts


def _in_text_order(parts: list[_FiringColumns]) -> _FiringColumns:
    """Merge the firings of different labels, by start and the longer first."""
    firsts = bounds_of([len(part.rules) for part in parts]).tolist()
    shifted = (
        (*part[:3], shift_winners(part.lost_to, first)) for part, first in zip(parts, firsts, strict=False)
    )
    rules, starts, ends, lost_to = map(np.concatenate, zip((EMPTY,) * 4, *shifted, strict=True))
    order = np.argsort((starts << 32) - ends, kind="stable")
    new_index = np.full(len(order) + 1, WON)
    new_index[order] = np.arange(len(order))
    return _FiringColumns(rules[order], starts[order], ends[order], new_index[lost_to[order]])


def _inserted(few: _FiringColumns, many: _FiringColumns) -> _FiringColumns:
    """Merge two lists of firings that are in text order, which is far quicker than sorting them again."""
    starts = few.starts.astype(many.starts.dtype)
    lows, highs = many.starts.searchsorted(starts), many.starts.searchsorted(starts, "right")
    ties, owners = expand_ranges(lows, highs)
    places = lows + np.bincount(owners[many.ends[ties] >= few.ends[owners]], minlength=len(lows))
    losers = np.flatnonzero(many.lost_to != WON)
    many.lost_to[losers] += places.searchsorted(many.lost_to[losers], "right")
    rows = places + np.arange(len(places))
    is_old = np.ones(len(many.rules) + len(rows), bool)
    is_old[rows] = False
    merged = np.empty((len(many), len(is_old)), np.intp)
    for column, old, new in zip(merged, many, (*few[:3], np.append(rows, WON)[few.lost_to]), strict=True):
        column[is_old], column[rows] = old, new
    return _FiringColumns(*merged)


def _partners(firings: _FiringColumns, captures: _Captures) -> Partners:
    """Return what the relations of some rules captured, for those of their matches that are firings."""
    parts = [Partners()]
    for rule, captured in captures.items():
        named = [(name, rows) for rows in captured for name in rows.variables if name[0] != "?"]
        numbers = np.flatnonzero(firings.rules == rule) if named else EMPTY
        for name, rows in named:
            _, owners, starts, ends = rows.copied_to(firings.starts[numbers], numbers)
            parts.append(Partners(owners, np.array([name], object).repeat(len(owners)), starts, ends))
    partners = Partners(*map(np.concatenate, zip(*parts, strict=True)))
    order = np.lexsort((partners.ends, partners.starts, partners.firings))
    # A relation under a repeat may find the same partner each time.
    is_new = np.ones(len(order), bool)
    is_new[1:] = np.any([column[order[1:]] != column[order[:-1]] for column in partners], 0)
    return Partners(*(column[order[is_new]] for column in partners))


def _context_with_winners(
    ruleset: RuleSet, text: Corpus | Morphemes, firings: Firings | _FiringColumns, labels: Collection[str]
) -> MatchContext:
    context = MatchContext(ruleset, text)
    is_wanted = ruleset.among(frozenset((label, None) for label in labels)).take(firings.rules)
    winners = np.flatnonzero(is_wanted & (firings.lost_to == WON))
    rules = firings.rules[winners]
    for label in labels:
        won = winners[ruleset.among(frozenset([(label, None)])).take(rules).nonzero()[0]]
        starts, ends = (column[won].astype(np.intp, copy=False) for column in (firings.starts, firings.ends))
        context.winners[label] = firings.rules[won], starts, ends
    return context


def _add_time(seconds: Seconds, numbers: tuple[int, ...], start_time: float) -> None:
    seconds[numbers] = seconds.get(numbers, 0) + perf_counter() - start_time


@lru_cache(maxsize=8)
def _plan(ruleset: RuleSet) -> dict[str, _LabelPlan]:
    return {
        label: _label_plan(tuple(ruleset.rules[number] for number in numbers))
        for label, numbers in ruleset.labels.items()
    }


@lru_cache(maxsize=256)
def _label_plan(rules: tuple[Rule, ...]) -> _LabelPlan:
    """Return how to match one label. An edit of another label leaves this as it is."""
    words = [rule.entry_word for rule in rules]
    entries = [(index, rules[index], word) for index, word in enumerate(words) if word]
    others = (
        item for rule, word in zip(rules, words, strict=True) for item in rule.elements if item is not word
    )
    return _LabelPlan(
        EntryMatcher(entries) if entries else None,
        [index for index, word in enumerate(words) if not word],
        frozenset().union(*(item.literal_texts for item in others)),
        precedence_of(rules),
    )
