"""Matching many lexicon entries together: all their texts in one pass, and each shared lookaround once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from workbench.arrays import Bools, Ints, bounds_of, expand_ranges
from workbench.rules.matching.context import MatchContext
from workbench.rules.matching.matcher import lookaround_holds
from workbench.rules.matching.matches import leftmost_disjoint
from workbench.rules.matching.trie import Trie
from workbench.rules.patterns import Literal, MorphemePattern, Pattern
from workbench.rules.rule import Rule


class EntryMatcher:
    """Matches entries that are one text or morpheme with lookarounds, given as (number, rule, word)."""

    def __init__(self, entries: Iterable[tuple[int, Rule, Literal | MorphemePattern]]) -> None:
        by_text = defaultdict(list)
        self._morphemes: list[tuple[int, MorphemePattern]] = []
        lookarounds: defaultdict[tuple[Pattern, bool], list[int]] = defaultdict(list)
        self._size = 0
        for number, rule, word in entries:
            self._size = number + 1
            if isinstance(word, Literal):
                for text in word.texts:
                    by_text[text].append(number)
            else:
                self._morphemes.append((number, word))
            after = False
            for item in rule.elements:
                after |= item is word
                if item is not word:
                    lookarounds[item, after].append(number)
        # Lookarounds that few entries share go first: they are cheap, and leave less for the others.
        self._lookarounds = sorted(lookarounds.items(), key=lambda item: len(item[1]))
        self._trie = Trie(by_text)
        self._numbers = np.array([number for numbers in by_text.values() for number in numbers], np.intp)
        self._bounds = bounds_of([len(numbers) for numbers in by_text.values()])

    def match(self, context: MatchContext, scope: Bools | None = None) -> tuple[Ints, Ints, Ints]:
        """Return the rule number, start and end of each match, in the sentences of `scope` or in all."""
        starts, ends, texts = self._trie.find(context.morphemes, context.occurrences)
        indices, owners = expand_ranges(self._bounds[texts], self._bounds[texts + 1])
        parts = [(self._numbers[indices], starts[owners], ends[owners])]
        for number, word in self._morphemes:
            starts = context.occurrences(context.types_passing_tests(word))
            parts.append((np.full(len(starts), number), starts, starts + 1))
        rules, starts, ends = map(np.concatenate, zip(*parts, strict=True))
        accepted = (
            np.ones(len(rules), bool) if scope is None else scope[context.morphemes.sentence_of[starts]]
        )
        present = set(np.flatnonzero(np.bincount(rules[accepted])).tolist() if self._lookarounds else ())
        for (lookaround, after), numbers in self._lookarounds:
            if present.isdisjoint(numbers):
                continue
            applies = np.zeros(self._size, bool)
            applies[numbers] = True
            pending = np.flatnonzero(applies[rules] & accepted)
            accepted[pending] = lookaround_holds(
                lookaround, context, ends[pending] - 1 if after else starts[pending], after
            )
        # Only an entry with a match of several morphemes can overlap itself.
        spans_several = np.zeros(self._size, bool)
        spans_several[rules[ends - starts > 1]] = True
        multiword = np.flatnonzero(accepted & spans_several[rules])
        multiword = multiword[np.lexsort((-ends[multiword], starts[multiword], rules[multiword]))]
        # Offsets keep the matches of different entries from overlapping.
        offsets = rules[multiword] * (len(context.morphemes) + 1)
        accepted[multiword] = leftmost_disjoint(starts[multiword] + offsets, ends[multiword] + offsets)
        return rules[accepted], starts[accepted], ends[accepted]
