"""Cutting a corpus into overlapping windows, which bounds the memory that its features take."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from workbench.arrays import Ints, split_evenly
from workbench.corpus.corpus import FIRINGS, MORPHEMES, Corpus, Source
from workbench.corpus.morphemes import Vocabulary
from workbench.parallel import has_workers, parallel_map
from workbench.rules.ruleset import RuleSet

T = TypeVar("T")

MAX_SENTENCES = 10_000
"""About the largest core of a window."""
MARGIN = 300
"""In sentences. No feature looks as far, so a core gets the scores that its whole document would give it."""


@dataclass(frozen=True, eq=False)
class Window:
    """Consecutive sentences: a core whose results are kept, and margins that give it context."""

    corpus: Corpus
    """The window as a corpus of its own, numbered from 0."""
    start: int
    """The number of its first sentence in the whole corpus."""
    core: slice
    """The core, among the window's sentences."""


def add_margins(core_bounds: Ints, document_bounds: Ints, margin: int) -> tuple[Ints, Ints]:
    """Return the start and end of a window around each core. No margin crosses the edge of a document."""
    starts, ends = core_bounds[:-1], core_bounds[1:]
    return (
        np.maximum(starts - margin, document_bounds[document_bounds.searchsorted(starts, "right") - 1]),
        np.minimum(ends + margin, document_bounds[document_bounds.searchsorted(ends)]),
    )


def windows(corpus: Corpus, cut_points: Ints) -> Iterator[Window]:
    """Yield windows whose cores tile the corpus: groups of short documents, and pieces of long ones.

    A document is cut only at `cut_points`, which are sorted and include the edges of all documents.
    """
    cuts = [0]
    for start, end in pairwise(corpus.document_bounds.tolist()):
        if end - cuts[-1] > MAX_SENTENCES:
            cuts.append(start)
        if end - start > MAX_SENTENCES:
            points = cut_points[slice(*cut_points.searchsorted([start, end + 1]))]
            cuts += [int(points[run.stop]) for run in split_evenly(points - start, MAX_SENTENCES)]
    cuts = sorted({*cuts, len(corpus)})
    starts, ends = add_margins(np.array(cuts), corpus.document_bounds, MARGIN)
    for start, end, (low, high) in zip(starts.tolist(), ends.tolist(), pairwise(cuts), strict=True):
        yield Window(excerpt(corpus, start, end), start, slice(low - start, high - start))


def map_windows(
    function: Callable[[Window], T], corpus: Corpus, cut_points: Ints, paraphrases: bool = False
) -> Iterator[T]:
    """Yield a picklable function's result on each of the `windows`, from workers if the runner lent any.

    The function may read the text, morphemes and firings, but no bindings, and only with `paraphrases` the
    outputs of the winners.
    """
    if not has_workers() or len(corpus) <= MAX_SENTENCES:
        return map(function, windows(corpus, cut_points))
    shared = partial(_on_packed, function, corpus.firings.ruleset, corpus.morphemes.vocabulary)
    packed = (_packed(window, paraphrases) for window in windows(corpus, cut_points))
    return parallel_map(shared, packed, len(corpus))


def _packed(window: Window, paraphrases: bool) -> Window:
    """Return a window without what is large and common to all of them, and without what can't be pickled."""
    corpus, firings = window.corpus, window.corpus.firings
    winners = firings.winners()
    rewrites = np.array([rule.out is not None for rule in firings.ruleset.rules], bool)[
        firings.rules[winners]
    ]
    outputs = {number: firings.output(number) for number in winners[rewrites & paraphrases].tolist()}
    info = [replace(info, source=Source(info.source.name, "")) for info in corpus.info]
    bare = replace(window, corpus=replace(corpus, info=info))
    return _with_shared(bare, None, None, output=outputs.get, bindings=None)


def _on_packed(
    function: Callable[[Window], T], ruleset: RuleSet, vocabulary: Vocabulary, window: Window
) -> T:
    return function(_with_shared(window, ruleset, vocabulary))


def _with_shared(window: Window, ruleset: Any, vocabulary: Any, **firing_fields: Any) -> Window:
    morphemes = replace(window.corpus.morphemes, vocabulary=vocabulary)
    firings = replace(window.corpus.firings, ruleset=ruleset, morphemes=morphemes, **firing_fields)
    return replace(window, corpus=replace(window.corpus, layers={MORPHEMES: morphemes, FIRINGS: firings}))


def excerpt(corpus: Corpus, start: int, end: int) -> Corpus:
    """Return consecutive sentences, which may span documents, as a corpus without columns or rows."""
    if end - start == len(corpus):
        return corpus
    first, last = corpus.document_of[[start, end - 1]].tolist()
    view = corpus.view(range(start, end), corpus.info[first])
    document_bounds = corpus.document_bounds[first : last + 2].clip(start, end) - start
    text = view.body, view.bounds, view.runs, view.paragraphs, view.times
    return Corpus(corpus.info[first : last + 1], document_bounds, *text, layers=view.layers)
