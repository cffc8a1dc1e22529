"""From segments to outlines: choose the topic phrases, their passages and the headings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from workbench.arrays import Floats, Ints, group_sums
from workbench.corpus.corpus import Corpus
from workbench.corpus.outline import Outline, Phrase, Segment
from workbench.features.windows import Window, map_windows
from workbench.models.scorer import probability
from workbench.models.store import Models
from workbench.tasks.headings.headings import headings
from workbench.tasks.headings.keywords import SegmentKeywords
from workbench.tasks.headings.options import HeadingCandidates
from workbench.tasks.phrases.candidates import PhraseCandidates
from workbench.tasks.phrases.context import CandidateContext, segment_bounds_of
from workbench.tasks.phrases.model import MODEL_NAME, PhraseModel
from workbench.tasks.phrases.passages import PassageOptions, nest_passages
from workbench.tasks.phrases.scoring import CandidateFeatures, best_by_sentence
from workbench.tasks.phrases.selection import select, thresholds_for

_GIVEN_BONUS = 10  # so large that a phrase chosen by another method outranks every other heading


def outlines(
    corpus: Corpus,
    segmentations: Sequence[Sequence[range]],
    gap_scores: Sequence[Floats],
    models: Models,
    detail: int = 0,
    given: Sequence[Mapping[int, float]] | None = None,
) -> list[Outline]:
    """Return each document's outline, from its segments and the log odds of a boundary at each gap.

    `given` has the phrases that another method chose, as each document's firings with their probabilities.
    A segment is then headed by the likeliest of its phrases that is self-contained, if it has one.
    """
    segment_bounds, all_gap_scores = segment_bounds_of(segmentations), np.concatenate(gap_scores)
    given_spans = None if given is None else _given_spans(corpus, given)
    choose = partial(_choose, models, segment_bounds, all_gap_scores, corpus.bounds, detail, given_spans)
    titles: list[str] = []
    wordings: list[tuple[str, float]] = []
    positions: list[Ints] = [np.zeros((5, 0), np.intp)]
    for core_titles, core_positions, core_wordings in map_windows(choose, corpus, segment_bounds, True):
        titles += core_titles
        positions.append(core_positions)
        wordings += core_wordings

    remaining_titles = iter(titles)
    return [
        Outline(tuple(Segment(segment, next(remaining_titles)) for segment in segmentation), phrases)
        for segmentation, phrases in zip(
            segmentations, _phrases(corpus, np.hstack(positions), wordings), strict=True
        )
    ]


def _choose(
    models: Models,
    segment_bounds: Ints,
    gap_scores: Floats,
    sentence_bounds: Ints,
    detail: int,
    given_spans: tuple[Ints, Ints, Floats] | None,
    window: Window,
) -> tuple[list[str], Ints, list[tuple[str, float]]]:
    """Return the headings in a window's core, and its phrases' positions and wordings for `_phrases`."""
    model = models.load(MODEL_NAME, PhraseModel.from_state)
    start, end, offset = window.start, window.start + len(window.corpus), sentence_bounds[window.start]
    bounds = np.unique(segment_bounds.clip(start, end)) - start
    context = CandidateContext.of(window.corpus, bounds, gap_scores[start:end], models)
    candidates, scores = context.candidates, CandidateFeatures(context).scores(model.scorer)
    bonus: Floats | float = 0.0
    if given_spans is None:
        selection = select(context, scores, thresholds_for(context, scores, detail))
        rows, texts = selection.rows, list(selection.texts.values())
        probabilities = probability(scores[rows])
    else:
        rows, probabilities = _given_rows(candidates, offset, *given_spans)
        texts = list(map(candidates.text, rows.tolist()))
        bonus = group_sums(rows, _GIVEN_BONUS * (1 + probabilities), len(candidates))

    core = [window.core.start, window.core.stop]
    options = HeadingCandidates.of(SegmentKeywords(context, scores), model.keywords, model.compounds, bonus)
    in_core = slice(*candidates.sentences[rows].searchsorted(core))
    passages = PassageOptions(context, best_by_sentence(context, scores), rows[in_core])
    sentences = np.stack([passages.sentences, passages.starts, passages.best_stops(model.passage_ends)])
    characters = np.stack(candidates.characters)[:, passages.rows]
    return (
        headings(context, options)[slice(*bounds.searchsorted(core))],
        np.vstack([sentences + start, characters + offset]),
        list(zip(texts[in_core], probabilities[in_core].round(4).tolist(), strict=True)),
    )


def _phrases(
    corpus: Corpus, positions: Ints, wordings: Sequence[tuple[str, float]]
) -> list[tuple[Phrase, ...]]:
    """Return each document's phrases, with their passages nested and all offsets counted from its start.

    `positions` has five rows, which count through the corpus: each phrase's sentence, the start and stop
    of its passage, and its start and end in characters. `wordings` has its text and probability.
    """
    firsts = corpus.document_bounds[corpus.document_of[positions[0]]]
    sentences, starts, stops = (positions[:3] - firsts).tolist()
    spans = (positions[3:] - corpus.bounds[firsts]).T.tolist()
    by_document = []
    for low, high in pairwise(positions[0].searchsorted(corpus.document_bounds).tolist()):
        passages = nest_passages(sentences[low:high], starts[low:high], stops[low:high])
        phrases = []
        for index, (passage, parent) in enumerate(passages, low):
            (start, end), (text, score) = spans[index], wordings[index]
            phrases.append(Phrase(sentences[index], start, end, text, passage, score, parent))
        by_document.append(tuple(phrases))
    return by_document


def _given_spans(corpus: Corpus, given: Sequence[Mapping[int, float]]) -> tuple[Ints, Ints, Floats]:
    """Return where each document's given firings start and end in the body, and their probabilities."""
    firsts = corpus.firings.starts.searchsorted(corpus.morphemes.bounds[corpus.document_bounds[:-1]])
    numbers = [first + number for first, firings in zip(firsts, given, strict=True) for number in firings]
    probabilities = np.array([value for firings in given for value in firings.values()], float)
    return *corpus.firings.characters(np.array(numbers, np.intp)), probabilities


def _given_rows(
    candidates: PhraseCandidates, offset: int, starts: Ints, ends: Ints, probabilities: Floats
) -> tuple[Ints, Floats]:
    """Return the candidates at the given spans, with their probabilities, in a window at `offset`."""
    inside = (starts >= offset) & (starts < offset + len(candidates.corpus.body))

    def sort_keys(starts: Ints, ends: Ints) -> Ints:
        return (starts.astype(np.int64) << 32) - ends

    wanted = sort_keys(starts[inside] - offset, ends[inside] - offset)
    rows, firsts = np.unique(sort_keys(*candidates.characters).searchsorted(wanted), return_index=True)
    return rows, probabilities[inside][firsts]
