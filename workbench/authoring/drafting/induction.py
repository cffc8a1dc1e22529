"""Rule induction by sequential covering: find the best pattern, set its items aside, and search again.

A beam search grows patterns one element at a time. It counts in an index and only ranks candidates:
every figure that the user sees comes from the engine.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from heapq import nlargest
from operator import itemgetter
from typing import Any

import numpy as np

from workbench.arrays import Floats, Ints, expand_ranges
from workbench.authoring.drafting.elements import ElementIndex
from workbench.authoring.drafting.items import DraftItems, DraftTarget
from workbench.authoring.drafting.patterns import DraftElement, DraftPattern
from workbench.rules.ruleset import RuleSet

FEWEST = 3
"""New items that a pattern must find, unless they are marked spans."""
_BEAM, _DEPTH, _GAP = 6, 5, 8
_COSTS = {"org": 0.9, "text": 1.0, "class": 1.1, "edge": 0.6, "pos": 2.0, "any": 2.5}
_CRITICAL_2, _CRITICAL_01, _CRITICAL_001 = 1.64, 6.63, 10.83  # G² with df 1 at p = 0.2, 0.01 and 0.001
_GOOD_ENOUGH = 0.8  # of the best pattern's gain, for a rule of the workspace to make it redundant


@dataclass(eq=False)
class _Candidate:
    """A pattern with the item, start and end of each match, and what it costs a reader."""

    pattern: DraftPattern
    items: Ints
    starts: Ints
    ends: Ints
    cost: float
    steps: dict[tuple[str, bool], tuple[Ints, Ints]] = field(default_factory=dict)
    """By side and gap, the distinct pairs of an element that could follow and the item that it is in."""
    children: dict[tuple[str, bool, int], _Candidate] = field(default_factory=dict)

    @cached_property
    def found(self) -> Ints:
        return np.unique(self.items)


class Induction:
    """The search for patterns in the items that are not held out, of a corpus with firings."""

    def __init__(self, items: DraftItems, wording_only: bool, ruleset: RuleSet) -> None:
        self.items, self.wording_only = items, wording_only
        corpus, self.size = items.corpus, len(items.starts)
        self.training = np.append(items.labelled & ~items.split.held_out, False)
        covered = expand_ranges(items.starts[self.training[:-1]], items.ends[self.training[:-1]])[0]
        sentences = np.bincount(corpus.morphemes.sentence_of[covered], minlength=len(corpus)) > 0
        self.index = index = ElementIndex(corpus, ruleset, sentences, wording_only)
        self.orders = {"left": np.argsort(index.ends), "right": np.argsort(index.starts)}
        self.places = {"left": np.sort(index.ends), "right": np.sort(index.starts)}
        self.is_mark = np.array(
            [not any(map(str.isalnum, e.values[0].replace("補助記号", ""))) for e in index.elements]
        )
        self.costs = np.array([_COSTS[element.key] for element in index.elements]) + self.is_mark
        # A rule for rows says <数詞> rather than a numeral, and has words on both sides of a gap.
        self.is_tag = np.array([element.key == "pos" for element in index.elements])
        self.costs += [
            3 * element.values[0].isdigit() - (element.gloss == "<数詞>") for element in index.elements
        ]
        self.documents = corpus.document_of[items.sentences]
        self.sentence_starts = corpus.morphemes.bounds + np.arange(len(corpus) + 1)

    def cover(
        self, target: DraftTarget, most: int, tentative: bool = False
    ) -> tuple[list[DraftPattern], list[str]]:
        """Return up to `most` patterns for a class, and the workspace's classes that make others needless.

        A `tentative` pattern needs only two items and p < 0.2, which the best of many will reach by chance.
        """
        self.is_tentative, self.fewest = tentative, 1 if self.items.unit == "span" else FEWEST - tentative
        self.target, training = target, self.training[:-1]
        self.positive, self.negative = target.positive & training, target.negative & training
        if not self.positive.any():
            return [], []
        rate = self.positive.sum() / (self.positive.sum() + self.negative.sum() + 1)
        # The precision at which a pattern breaks even. Boundaries are so rare that a weak cue helps.
        least = min(
            max(0.6 * (not tentative), (1 + 2 * rate) / 3), 3 * rate if self.items.unit == "sentence" else 1
        )
        self.penalty = 0.9 if self.items.unit == "span" else least / (1 - least)
        self.needs_spread = self.items.unit != "span" and len(set(self.documents[self.positive])) >= 5
        seeds, patterns, existing = self._seeds(), list[DraftPattern](), list[str]()
        names, codes, items = self._existing
        while len(patterns) < most and self.positive.any() and (best := self._best(seeds)):
            found = best.found
            gains = self._gain(*self._counts(codes, items, len(names)), 0)
            shared = self._counts(codes[np.isin(items, found)], items[np.isin(items, found)], len(names))[0]
            gains[shared < _GOOD_ENOUGH * self.positive[found].sum()] = 0
            if len(names) and gains.max() >= _GOOD_ENOUGH * self._gain(*self._totals(best), 0):
                existing.append(names[gains.argmax()])
                found = items[codes == gains.argmax()]
            else:
                patterns.append(best.pattern)
            self.positive[found] = False
        return patterns, existing

    @cached_property
    def _existing(self) -> tuple[list[str], Ints, Ints]:
        """The workspace's classes and entries, and the distinct pairs of one and an item it fires on."""
        firings = self.items.corpus.firings
        won, rules = firings.winners(), firings.ruleset.rules
        # A class that has just a span's wordings is better used in a rule than given as a reason for none.
        skips_entries = self.items.is_exact and not self.wording_only
        usable = [r.label not in firings.ruleset.quiet and not (r.entry and skips_entries) for r in rules]
        won = won[np.array(usable, bool)[firings.rules[won]]]
        items = self.items.locate(firings.starts[won], firings.ends[won])
        won, items = won[self.training[items]], items[self.training[items]]
        names = [*(f"{rule.label}/{rule.category}" for rule in rules), *(rule.name for rule in rules)]
        numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
        codes = np.array([numbers[name] for name in names], np.intp).reshape(2, -1)[:, firings.rules[won]]
        return list(numbers), *self._distinct(codes.ravel(), np.tile(items, 2))

    def _seeds(self) -> list[_Candidate]:
        """Return the patterns to grow from: those of the spans, an edge of the sentence, or the empty one."""
        items, index = self.items, self.index
        if items.is_exact:
            spans = zip(items.starts[self.positive].tolist(), items.ends[self.positive].tolist(), strict=True)
            patterns = index.generalise(spans)
            return [
                self._candidate(
                    pattern,
                    items.locate(starts, ends),
                    index.place(starts),
                    index.place(ends - 1) + 1,
                    # Of patterns that find the same, the one that keeps most of the wording is the safest.
                    sum(_COSTS[e.key] if e.key in ("pos", "any") else -0.01 for e in pattern.core),
                )
                for pattern, (starts, ends) in zip(
                    patterns, index.matches(list(map(str, patterns))), strict=True
                )
            ]
        seed, rows = {
            "head": (DraftPattern(left=(index.head,)), index.codes == 0),
            "tail": (DraftPattern(right=(index.tail,)), index.codes == 1),
            "": (DraftPattern(), np.unique(index.firsts, return_index=True)[1]),
        }[self.target.edge]
        firsts = index.firsts[rows]
        places = index.starts[rows] if self.target.edge else index.place(firsts)
        return [self._candidate(seed, items.locate(firsts, firsts + 1), places, places, 0)]

    def _candidate(
        self, pattern: DraftPattern, items: Ints, starts: Ints, ends: Ints, cost: float
    ) -> _Candidate:
        rows = self.training[items]
        return _Candidate(pattern, items[rows], starts[rows], ends[rows], cost)

    def _best(self, seeds: list[_Candidate]) -> _Candidate | None:
        """Return the pattern with the highest gain on the items still to find, if any has one."""
        beam = sorted(seeds, key=lambda seed: -self._totals(seed)[0])[:_BEAM]
        tried = [seed for seed in seeds if seed.pattern.core]
        for _ in range(_DEPTH):
            steps = [step for parent in beam for step in self._steps(parent)]
            by_promise, by_gain = (nlargest(2 * _BEAM, steps, itemgetter(n)) for n in (0, 1))
            children = {child.pattern: child for child in (self._child(*step[2]) for step in by_promise)}
            beam = list({child.found.tobytes(): child for child in reversed(children.values())}.values())
            beam = sorted(beam, key=list(children.values()).index)[:_BEAM]
            tried += [
                self._child(*step[2]) for step in by_gain[: None if self.is_tentative else 3] if step[1] > 0
            ]
        gains = {c: self._gain(*self._totals(c), c.cost) for c in tried if self._is_sound(c)}
        return max((c for c in gains if gains[c] > 0), key=gains.__getitem__, default=None)

    def _is_sound(self, candidate: _Candidate) -> bool:
        """Tell whether a pattern is more than marks or a tag, and is not peculiar to one document."""
        core, found = candidate.pattern.core, candidate.found[self.positive[candidate.found]]
        has_word = any(e.key != "pos" and any(map(str.isalnum, e.gloss)) for e in core)
        is_readable = self.items.is_exact or has_word or (not self.wording_only and core[0].key == "text")
        return is_readable and (not self.needs_spread or len(set(self.documents[found])) > 1)

    def _steps(self, parent: _Candidate) -> Iterator[tuple[float, float, tuple[_Candidate, str, bool, int]]]:
        """Yield the promise and the gain of the best ways to add one element to a pattern."""
        pattern, is_exact = parent.pattern, self.items.is_exact
        positives, negatives = self._totals(parent)
        may_gap = not self.wording_only and all(
            e.key != "any" for e in pattern.left + pattern.core + pattern.right
        )
        closed = {self.index.head: "left", self.index.tail: "right"}
        sides = {"left", "right"} - {closed.get(e) for e in pattern.left + pattern.right}
        sides -= {side for side in sides if getattr(pattern, f"not_{side}")}
        for side in sorted(sides if pattern != DraftPattern() else {"right"}):
            row = pattern.left + pattern.core + pattern.right
            for gap in (False, True)[: 1 + bool(may_gap and row and row[-(side == "right")].key != "pos")]:
                if (side, gap) not in parent.steps:
                    rows, matches = self._neighbours(parent, side, gap)
                    parent.steps[side, gap] = self._distinct(self.index.codes[rows], parent.items[matches])
                hits, misses = self._counts(*parent.steps[side, gap], len(self.costs))
                ways = [(side, hits, misses, 0)]
                if is_exact and not gap and not getattr(pattern, side):
                    ways.append((f"not_{side}", (positives - hits) * (misses > 0), negatives - misses, 1))
                for way, hits, misses, extra in ways:
                    codes = np.flatnonzero(hits >= self.fewest)
                    if not pattern.core:
                        codes = codes[(codes > 1) & ~(self.is_mark[codes] & self.wording_only)]
                    costs = parent.cost + self._cost(codes, gap) + extra
                    promise = self._g_squared(hits[codes], misses[codes]) - costs
                    gain = self._gain(hits[codes], misses[codes], costs)
                    if not pattern.core and not self.target.edge:
                        gain[self.index.is_bound[codes]] = 0
                    for n in sorted(
                        {*np.argsort(-promise)[:_BEAM].tolist(), *np.argsort(-gain)[:2].tolist()}
                    ):
                        yield promise[n], gain[n], (parent, way, gap, int(codes[n]))

    def _cost(self, codes: Any, gap: bool) -> Any:
        if self.target.edge:  # of equals the longer is the safer cue, as long as it stops short of a comma
            return np.where(self.is_mark[codes] | (codes < 2), 0.5, -0.01)
        return self.costs[codes] + gap * _COSTS["any"]

    def _neighbours(self, parent: _Candidate, side: str, gap: bool) -> tuple[Ints, Ints]:
        """Return the rows of the index that stand beside a pattern's matches, and the match of each."""
        low = high = parent.starts if side == "left" else parent.ends
        if gap:
            sentences = np.searchsorted(self.sentence_starts, low, "right") - 1
            low = np.maximum(low - _GAP * (side == "left"), self.sentence_starts[sentences])
            high = np.minimum(high + _GAP * (side == "right"), self.sentence_starts[sentences + 1] - 1)
        places = self.places[side]
        rows, matches = expand_ranges(np.searchsorted(places, low), np.searchsorted(places, high, "right"))
        rows = self.orders[side][rows]
        fits = (self.index.codes[rows] > 1) | ((self.index.codes[rows] == (side == "right")) & (not gap))
        fits &= ~(self.is_tag[self.index.codes[rows]] & gap)
        return rows[fits], matches[fits]

    def _child(self, parent: _Candidate, way: str, gap: bool, code: int) -> _Candidate:
        if (way, gap, code) not in parent.children:
            index, side, cost = self.index, way.removeprefix("not_"), float(self._cost(code, gap))
            rows, matches = self._neighbours(parent, side, gap)
            rows, matches = rows[index.codes[rows] == code], matches[index.codes[rows] == code]
            if way != side:
                matches, cost = np.setdiff1d(np.arange(len(parent.items)), matches), cost + 1
            starts = index.starts[rows] if way == "left" else parent.starts[matches]
            ends = index.ends[rows] if way == "right" else parent.ends[matches]
            part = way if self.items.is_exact or code < 2 else "core"
            row = getattr(parent.pattern, part)
            added = (*[DraftElement("any", repeat=f"{{0,{_GAP}}}?")] * gap, index.elements[code])
            pattern = replace(parent.pattern, **{part: added[::-1] + row if side == "left" else row + added})
            child = _Candidate(pattern, parent.items[matches], starts, ends, parent.cost + cost)
            parent.children[way, gap, code] = child
        return parent.children[way, gap, code]

    def _distinct(self, codes: Ints, items: Ints) -> tuple[Ints, Ints]:
        pairs = np.unique(codes.astype(np.int64) * self.size + items)
        return pairs // self.size, pairs % self.size

    def _counts(self, codes: Ints, items: Ints, size: int) -> tuple[Ints, Ints]:
        """Return how many items still to find, and how many counter-examples, each code stands in."""
        hits, misses = (
            np.bincount(codes[mask[items]], minlength=size) for mask in (self.positive, self.negative)
        )
        return hits, misses

    def _totals(self, candidate: _Candidate) -> tuple[Any, Any]:
        """Return how many items still to find, and how many counter-examples, a candidate matches."""
        found = candidate.found
        return np.count_nonzero(self.positive[found]), np.count_nonzero(self.negative[found])

    def _gain(self, hits: Any, misses: Any, cost: Any) -> Any:
        """Return the items found less the weighted errors and the cost, or 0 for what may be chance."""
        gain = (hits - self.penalty * misses) * 0.97**cost
        if self.items.unit == "span":
            return gain * 0.97**cost
        critical = (
            _CRITICAL_001 + np.maximum(cost - 1, 0) * 4 if self.items.split.description else _CRITICAL_01
        )
        critical = _CRITICAL_2 if self.is_tentative else critical
        return (gain - 0.6 * cost) * ((hits >= self.fewest) & (self._g_squared(hits, misses) >= critical))

    def _g_squared(self, hits: Any, misses: Any) -> Floats:
        """Return Dunning's G² for many patterns at once, negative for those that go against the class."""
        positives, negatives = np.count_nonzero(self.positive), np.count_nonzero(self.negative)
        total, found = positives + negatives, hits + misses
        cells = np.array([hits, misses, positives - hits, negatives - misses, found, total - found], float)
        terms, margins = (
            x * np.log(np.maximum(x, 1)) for x in (cells, np.array([positives, negatives, total]))
        )
        score = 2 * (terms[:4].sum(0) - terms[4:].sum(0) - margins[0] - margins[1] + margins[2])
        signed: Floats = np.where(hits * negatives >= misses * positives, score, -score)
        return signed
