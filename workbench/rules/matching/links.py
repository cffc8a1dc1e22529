"""Where each relation leads: from a sentence or bunsetsu (the source) to a range of others (its targets).

Targets are put in an order in which those of any one source stand together, the nearest first. A target's
place in that order is its rank. So every relation is followed by a binary search, however long a turn is.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.arrays import Bools, Ints, expand_ranges
from workbench.corpus.corpus import Corpus
from workbench.corpus.morphemes import UNPARSED, Morphemes
from workbench.rules.matching.context import EMPTY, MatchContext, SpanArrays, cached_on_instance
from workbench.rules.needs import marked_bunsetsu
from workbench.rules.patterns import BUNSETSU, LabelRef, Pattern, Relation
from workbench.rules.sentence_keys import turns


@dataclass(frozen=True, eq=False)
class Links:
    """The targets of source i are `order[low[i]:high[i]]`. Both are sentences of `context`."""

    context: MatchContext
    order: Ints
    low: Ints
    high: Ints

    @cached_property
    def all_ranks(self) -> Ints:
        """Every index of `order`."""
        return np.arange(len(self.order))

    @cached_property
    def ranks(self) -> Ints:
        """The index in `order` of each sentence of the context, or -1 if it is no source's target."""
        ranks = np.full(self.context.sentence_count, -1)
        ranks[self.order] = self.all_ranks
        return ranks

    def reaching(self, targets: Bools) -> Bools:
        """Return which sources have a target in a mask."""
        counts = np.append(0, np.cumsum(targets[self.order]))
        reaches: Bools = counts[self.high] > counts[self.low]
        return reaches


class BunsetsuContext(MatchContext):
    """The same morphemes with each bunsetsu in the place of a sentence, so that no match leaves one."""

    def __init__(self, whole: MatchContext) -> None:
        morphemes = whole.morphemes
        _, starts, ends = whole.winners.get(BUNSETSU, (EMPTY,) * 3)
        opens = np.ones(len(morphemes), bool)  # a morpheme outside every label stands alone
        opens[expand_ranges(starts + 1, ends)[0]] = False
        opens = opens & ~marked_bunsetsu(morphemes, ("I",)) | marked_bunsetsu(morphemes, ("B",))
        opens[morphemes.bounds[morphemes.bounds < len(morphemes)]] = True
        super().__init__(
            whole.ruleset, replace(morphemes, bounds=np.append(np.flatnonzero(opens), len(opens)))
        )
        self._whole, self.winners = whole, whole.winners

    @property
    def whole(self) -> MatchContext:
        return self._whole

    @cached_property
    def heads(self) -> Ints:
        """The bunsetsu on which each depends, or -1."""
        arcs = head_morphemes(self.morphemes)
        return np.where(arcs < 0, -1, self.morphemes.sentence_of[arcs])

    def true_sentences(self, sentences: Ints) -> Ints:
        return self._whole.morphemes.sentence_of[self.morphemes.bounds[sentences]]

    def occurrences(self, types: Bools) -> Ints:
        return self._whole.occurrences(types)

    def spans(self, node: Pattern) -> SpanArrays:
        """Return the spans that lie within one bunsetsu. For `:inside`, each morpheme is a span."""
        starts, ends = self._whole.spans(node)
        if isinstance(node, LabelRef) and node.inside:
            starts = np.sort(expand_ranges(starts, ends)[0])
            ends = starts + 1
        within = self.morphemes.sentence_of[starts] == self.morphemes.sentence_of[ends - 1]
        return SpanArrays(starts[within], ends[within])


def links_of(context: MatchContext, node: Relation) -> Links:
    """Return where a relation leads in the corpus of a context."""
    return _links(context.whole, (node.name, node.within))


def sources_in(context: MatchContext, node: Relation, sentences: Ints) -> tuple[Ints, Ints]:
    """Return the sources of a relation in some sentences of a context, and the index of each's sentence."""
    if not node.between_bunsetsu:
        return context.true_sentences(sentences), np.arange(len(sentences))
    edges, bounds = bunsetsu_context(context.whole, None).morphemes.bounds, context.morphemes.bounds
    return expand_ranges(*np.searchsorted(edges, [bounds[sentences], bounds[sentences + 1]]))


@cached_on_instance
def bunsetsu_context(context: MatchContext, _: None) -> BunsetsuContext:
    """Return the bunsetsu of a context: those that the file gives, else the winners of the label."""
    return BunsetsuContext(context)


@cached_on_instance
def _links(context: MatchContext, relation: tuple[str, int]) -> Links:
    name, within = relation
    direction, _, unit = name.partition("-")
    if not unit:
        return _dependency_links(bunsetsu_context(context, None), name == "head")
    step = 1 if direction == "next" else -1
    find = _turn_ranges if unit == "turn" else _sentence_ranges
    order, low, high = find(context.corpus, step * within)
    if step < 0:
        order, low, high = order[::-1], len(order) - high, len(order) - low
    return Links(context, order, low, high)


def _sentence_ranges(corpus: Corpus, reach: int) -> tuple[Ints, Ints, Ints]:
    sentences = np.arange(len(corpus))
    if reach < 0:
        return sentences, sentences - np.minimum(corpus.positions, -reach), sentences
    return sentences, sentences + 1, sentences + np.minimum(corpus.remaining, reach + 1)


def _turn_ranges(corpus: Corpus, step: int) -> tuple[Ints, Ints, Ints]:
    spoken, starts = turns(corpus)
    bounds = np.append(starts, len(spoken))
    neighbours = np.repeat(np.arange(len(starts)), np.diff(bounds)) + step
    documents = np.append(corpus.document_of[spoken[starts]], -1)  # before the first turn and after the last
    linked = documents[neighbours] == corpus.document_of[spoken]
    ranges = np.zeros((2, len(corpus)), np.intp)
    ranges[:, spoken[linked]] = bounds[neighbours[linked]], bounds[neighbours[linked] + 1]
    return spoken, ranges[0], ranges[1]


def _dependency_links(context: BunsetsuContext, upward: bool) -> Links:
    bunsetsu, heads = np.arange(context.sentence_count), context.heads
    if upward:
        return Links(context, bunsetsu, heads.clip(0), heads + 1)
    # Sorting keys is quicker than an argsort, and a key's head, distance and side give its bunsetsu back.
    keys = np.sort(heads << 32 | abs(heads - bunsetsu) << 1 | (bunsetsu > heads))
    order = (keys >> 32) + (keys.astype(np.int32) >> 1) * ((keys & 1) * 2 - 1)
    bounds = np.cumsum(np.bincount(heads + 1, minlength=len(bunsetsu) + 1))
    return Links(context, order, bounds[:-1], bounds[1:])


def head_morphemes(bunsetsu: Morphemes) -> Ints:
    """Return the morpheme to which the arc that leaves each bunsetsu points, or -1 if none leaves it.

    Where several leave it, that of the morpheme nearest the root counts, and of those the last.
    """
    owners, result = bunsetsu.sentence_of, np.full(len(bunsetsu.bounds) - 1, -1)
    if bunsetsu.heads is None:
        return result
    has_head = (bunsetsu.heads != 0) & (bunsetsu.heads != UNPARSED)
    parents = bunsetsu.heads * has_head + np.arange(len(bunsetsu))
    exits = np.flatnonzero(~has_head | (owners.take(parents) != owners))
    sources = owners[exits]
    rivals = exits[np.bincount(sources)[sources] > 1]
    depths, ancestors = np.zeros(len(rivals), np.intp), rivals
    for _ in range(1000):  # a limit, since a parse that was edited by hand may have a cycle
        if not (climbing := has_head[ancestors]).any():
            break
        depths, ancestors = depths + climbing, parents[ancestors]
    for chosen in (exits, rivals[np.argsort(-depths, kind="stable")]):  # the last to be assigned stays
        result[owners[chosen]] = np.where(has_head[chosen], parents[chosen], -1)
    return result
