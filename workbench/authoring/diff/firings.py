"""What the edits of rules did to a corpus: the firings that changed, under the edit that caused each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from workbench.arrays import Ints, bounds_of
from workbench.authoring.diff.changes import ChangedFirings, DocumentKey, SpanChange, find_changes
from workbench.authoring.diff.comparison import MISSING, RuleComparison
from workbench.authoring.diff.edits import RuleEdit
from workbench.authoring.diff.file_edits import FileEdit
from workbench.corpus.corpus import MORPHEMES, Corpus
from workbench.corpus.excerpts import excerpts
from workbench.corpus.layers import concatenate_shifted
from workbench.pipeline.runner import Runner
from workbench.pipeline.workspace import Workspace
from workbench.rules.matching.engine import PIECE
from workbench.rules.rule import Rule

SMALLEST_ALONE = 60_000
"""Morphemes of candidates. Each rule has a cost however short the text, so fewer are pooled."""
LARGEST_POOL = 2_500_000
"""Morphemes, with the neighbours that relations may see. Few of those are ever matched."""


class _Screened(NamedTuple):
    """The sentences that the edits may change, with all that they see."""

    corpus: Corpus
    candidates: Ints
    """The sentences in which an edited rule may match."""

    @property
    def size(self) -> int:
        """The number of morphemes in the candidates."""
        return int(np.diff(self.corpus.morphemes.bounds)[self.candidates].sum())


@dataclass(frozen=True)
class Effect:
    """Firings of one rule that were gained or lost, or that changed their paraphrase, class or rule.

    With no rule on either side, these are spans whose morphemes differ.
    """

    old: Rule | None
    new: Rule | None
    knock_on: bool
    """Whether this is another rule than the edited one: a rival, or one of a later layer."""
    count: int
    first: list[SpanChange]

    @property
    def kind(self) -> str:
        if not (self.old or self.new):
            return "reanalysed"
        return "changed" if self.old and self.new else "gained" if self.new else "lost"


@dataclass(frozen=True)
class EditEffects:
    """An edit, with the changes of firings that it caused."""

    edit: RuleEdit | FileEdit
    effects: list[Effect]


def compare_firings(
    runner: Runner, old: Workspace, limit: int | None = None
) -> tuple[list[EditEffects], set[DocumentKey]]:
    """Return the edits of rules and dictionary with their effects, and the documents that have any.

    `limit` examples of each effect are kept. A rule that merely moved is left out, unless it had an effect.
    """
    comparison = _comparison(old, runner.workspace)
    edits: list[RuleEdit | FileEdit] = [*comparison.edits, *comparison.analysis_edits]
    total = ChangedFirings()
    for part in _pooled(runner.values(partial(_screen_batch, old, limit), 0.05) if edits else ()):
        total.add(find_changes(comparison, *part, limit) if isinstance(part, _Screened) else part, limit)
    effects: list[list[Effect]] = [[] for _ in edits]
    for key, count in total.counts.items():
        edit = edits[key.edit]
        before, after = (
            None if number == MISSING else side.ruleset.rules[number]
            for side, number in zip(comparison.sides, key[1:], strict=True)
        )
        knock_on = isinstance(edit, RuleEdit) and not {before, after} & {edit.old, edit.new} - {None}
        effects[key.edit].append(Effect(before, after, knock_on, count, total.first[key]))
    return [
        EditEffects(
            edit,
            sorted(
                caused,
                key=lambda effect: (
                    effect.kind != "reanalysed",
                    effect.knock_on,
                    -effect.count,
                    effect.first[0].start,
                ),
            ),
        )
        for edit, caused in zip(edits, effects, strict=True)
        if caused or edit.kind != "reordered"
    ], total.documents


def _screen_batch(
    old: Workspace, limit: int | None, corpus: Corpus, workspace: Workspace
) -> list[_Screened | ChangedFirings]:
    """Return a batch's changes, or if few of its sentences can have any, those sentences to be pooled."""
    comparison = _comparison(old, workspace)
    if comparison.reanalysed:
        return [find_changes(comparison, corpus, np.arange(len(corpus)), limit)]
    if not len(candidates := comparison.candidates(corpus)):
        return []
    sentences = comparison.reach.around(corpus, comparison.reach.around(corpus, candidates))
    if len(sentences) * 3 > len(corpus):  # cutting so many out would take longer than it saves
        part = _Screened(replace(corpus, layers={MORPHEMES: corpus.morphemes}), candidates)
    else:
        part = _Screened(excerpts(corpus, sentences), sentences.searchsorted(candidates))
    return [part if part.size < SMALLEST_ALONE else find_changes(comparison, *part, limit)]


@lru_cache(maxsize=1)
def _comparison(old: Workspace, new: Workspace) -> RuleComparison:
    return RuleComparison(old, new)


def _pooled(parts: Iterable[_Screened | ChangedFirings]) -> Iterator[_Screened | ChangedFirings]:
    pool: list[_Screened] = []

    def emptied() -> _Screened:
        corpora, candidates = zip(*pool, strict=True)
        pool.clear()
        firsts = bounds_of(list(map(len, corpora)))
        return _Screened(Corpus.concatenate(corpora), concatenate_shifted(candidates, firsts))

    size = candidate_size = 0
    for part in parts:
        if pool and (size > LARGEST_POOL or candidate_size > PIECE or isinstance(part, ChangedFirings)):
            yield emptied()
            size = candidate_size = 0
        if isinstance(part, ChangedFirings):
            yield part
        else:
            pool.append(part)
            size, candidate_size = size + len(part.corpus.morphemes), candidate_size + part.size
    if pool:
        yield emptied()
