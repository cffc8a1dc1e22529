"""A concordance: the hits of a query with their context, sampled and sorted."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbench.authoring.search.hits import CHECKSUM, PLACE, SIDES, Hits
from workbench.authoring.search.keys import HitSpans, check_known, prepare_query
from workbench.authoring.search.query import Query, on_searchable_files
from workbench.authoring.search.sampling import Sample
from workbench.corpus.corpus import Corpus
from workbench.errors import WorkbenchError, input_error, result_or_error
from workbench.pipeline.runner import Runner
from workbench.pipeline.workspace import Workspace
from workbench.readers.tables.headers import SPEAKER, role_of

EFFORT = 0.05
"""The cost of a search, as a multiple of the analysis's."""
CHUNK = 10_000
"""Hits that are drawn at a time."""
_CONTEXT, _SAMPLE_CONTEXT = 30, 50
"""Characters on each side. A sample is for judging, which takes more."""
MOST_SORTED = 2_000_000
"""Hits that are held in memory to be sorted."""


@dataclass(frozen=True)
class Concordance:
    """A query and what to return of its hits. As a job for the runner, it gives each file's `Hits`."""

    query: Query
    show: Sequence[str] = ()
    """The keys that get a column."""
    context: int = 0
    """Characters on each side, under the keys left and right."""
    sort: Sequence[str] = ()
    limit: int | None = None
    sample: Sample | None = None
    for_sheet: bool = False
    """Whether hits have the column `CHECKSUM`."""

    @classmethod
    def of(
        cls,
        query: Query,
        workspace: Workspace,
        form: str,
        show: Sequence[str] = (),
        context: int | None = None,
        sort: Sequence[str] = (),
        limit: int | None = None,
        sample: Sample | None = None,
    ) -> Concordance:
        """Return the search with the columns and the context that the output format `form` has by default."""
        compiled, evenly = query.compiled(workspace), sample.evenly if sample else ()
        keys = [*show, *evenly]
        if form != "text":
            paraphrases = any(rule.out is not None for rule in compiled.rules)
            unasked = {"rule": query.names, "class": query.layer, "output": paraphrases}
            keys += [*compiled.captures, *(key for key, applies in unasked.items() if applies)]
        if form not in ("text", "json"):  # a coder needs to know who spoke, and in reply to what
            keys += [f"{name}:whole" for name in compiled.partners if "-" in name]
            if any(name.partition("/")[0].endswith("-turn") for name in compiled.partners):
                keys += [SPEAKER] * (SPEAKER not in map(role_of, keys))
        if form != "json" or set(SIDES) & {*sort, *keys}:
            context = context or (_SAMPLE_CONTEXT if sample else _CONTEXT)
        keys = [
            key for key in dict.fromkeys([*keys, *compiled.partners]) if key not in (*PLACE, *SIDES, "text")
        ]
        query = prepare_query(query, [*keys, *sort], workspace)
        return cls(query, keys, context or 0, sort, limit, sample, form not in ("text", "json"))

    @property
    def keys(self) -> list[str]:
        """The keys that hits need a column for."""
        return [*self.show, *self.sort, *(self.sample.evenly if self.sample else ())]

    def __call__(self, corpus: Corpus, workspace: Workspace) -> Sequence[Hits | WorkbenchError | None]:
        return on_searchable_files(self.query, self._hits, corpus, workspace)

    def _hits(self, corpus: Corpus, workspace: Workspace) -> list[Hits]:
        spans = HitSpans(self.query, corpus, workspace)
        columns = spans.places()
        if self.context:
            columns.update(zip(SIDES, spans.context(self.context), strict=True))
        columns |= {key: spans.column(key) for key in self.keys if key not in columns}
        if self.for_sheet:
            sources = [corpus.info[document].source for document in spans.documents.tolist()]
            checksums = {source: source.checksum for source in set(sources)}
            columns[CHECKSUM] = list(map(checksums.__getitem__, sources))
        hits = Hits(columns, frozenset([*spans.known(), *PLACE, *SIDES]))
        empty = hits[:0]
        edges = np.searchsorted(spans.documents, corpus.file_bounds).tolist()
        return [hits[low:high] if low < high else empty for low, high in pairwise(edges)]

    def stream(self, runner: Runner, on_draw: Callable[[int], object] = int) -> Iterator[Hits]:
        """Yield the hits in chunks: at once unless they are sampled or sorted, and stopping at the limit.

        `on_draw` is told how many hits a sample was drawn from.
        """
        files: Iterable[Hits] = self.checked(runner.values(self, EFFORT))
        if self.sample:
            files, total = self.sample.draw(files)
            on_draw(total)
        pending: list[Hits] = []
        size, room = 0, self.limit or sys.maxsize
        for file_hits in [self.collect(files)] if self.sort else files:
            pending.append(file_hits)
            size += len(file_hits)
            if size >= min(CHUNK, room):
                hits = Hits.concatenate(pending)[:room]
                yield from (hits[first : first + CHUNK] for first in range(0, len(hits), CHUNK))
                pending, size, room = [hits[:0]], 0, room - len(hits)
                if not room:
                    break
        yield Hits.concatenate(pending)

    def checked(self, files: Iterable[Hits]) -> Iterator[Hits]:
        """Yield each file's hits, but hold them back until the texts have shown that they have every key.

        So a key that none of them has is refused before anything is written.
        """
        held, known, size, error = list[Hits](), set[str](), 0, None
        for hits in files:
            held.append(hits)
            size += len(hits)
            if not known >= hits.known:
                known |= hits.known
                error = result_or_error(check_known, self.keys, self.query, known)
            if (known and not error) or size > MOST_SORTED // 10:
                yield from held
                held.clear()
        if error:
            raise error
        yield from held

    def collect(self, files: Iterable[Hits]) -> Hits:
        """Return the hits of several files as one table, sorted and cut to the limit."""
        pending: list[Hits] = []
        size = 0
        for file_hits in files:
            pending.append(file_hits)
            size += len(file_hits)
            if self.limit and size > 2 * self.limit + MOST_SORTED // 10:
                pending, size = [Hits.concatenate(pending).sorted(self.sort)[: self.limit]], self.limit
            if size > MOST_SORTED:
                remedy = "Narrow the pattern, keep the first with --limit, or count them with --by."
                raise input_error(f"over {MOST_SORTED:,} hits are too many to hold", remedy)
        return Hits.concatenate(pending).sorted(self.sort)[: self.limit]


def search(
    runner: Runner,
    query: Query,
    keys: Sequence[str] = (),
    context: int = 0,
    sort: Sequence[str] = (),
    limit: int | None = None,
    sample: Sample | None = None,
) -> Hits:
    """Return the hits of a query in a runner's files or string.

    They have a column for each capture and each of `keys`, and `context` characters on each side. They
    are in text order unless `sort` names keys, and `limit` keeps only the first.
    """
    captures = query.compiled(runner.workspace).captures
    keys = (*keys, *(sample.evenly if sample else ()))
    context = context or _CONTEXT * any(side in (*keys, *sort) for side in SIDES)
    query = prepare_query(query, [*keys, *sort], runner.workspace)
    concordance = Concordance(query, (*keys, *captures), context, sort, limit, sample)
    return concordance.collect(concordance.stream(runner))
