"""Outlines, morphemes and firings as the rows of a spreadsheet."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from math import isnan
from typing import Any

from workbench.arrays import Ints
from workbench.corpus.corpus import Corpus, Document
from workbench.corpus.outline import Outline
from workbench.pipeline.results import outline_record, trace_record
from workbench.readers.tables.headers import SPEAKER
from workbench.rules.firings import WON
from workbench.views.prose import joints

_FIELDS = ("pron", "pos", "ctype", "cform", "lemma", "reading", "origin")
_SPOKEN = ("seconds", "speaker")

COLUMNS = {
    "outline": (
        "file", "document", "kind", "segment", "phrase", "parent", "text", "wording", "score",
        "start", "end", "first_sentence", "last_sentence", *_SPOKEN, "passage",
    ),
    "tokens": ("file", "document", "sentence", "id", "surf", "org", *_FIELDS, "start", "end", *_SPOKEN),
    "firings": (
        "file", "document", "sentence", "label", "class", "rule", "left", "text", "right", "output",
        "start", "end", "rule_file", "rule_line", *_SPOKEN, "partners",
    ),
}  # fmt: skip

CONTEXT = 40
"""Characters of its sentence on each side of a firing."""
LONGEST_PASSAGE = 16_000
"""Excel's cells hold 32,767 UTF-16 units."""

SheetRow = tuple[Any, ...]


def outline_rows(document: Document, outline: Outline) -> Iterator[SheetRow]:
    """Return a row for each segment, followed by the rows of its phrases."""
    record, spoken = outline_record([document], [outline]), _spoken(document)
    place = document.file, document.address
    pieces = [joint + wording for joint, wording in zip(joints(document), document.sentences(), strict=True)]

    def extent(sentences: range, timed: int) -> SheetRow:
        passage = "".join(pieces[sentences.start : sentences.stop]).lstrip(" \n")
        passage = passage if len(passage) <= LONGEST_PASSAGE else f"{passage[:LONGEST_PASSAGE]}…"
        return sentences.start + 1, sentences.stop, *spoken[timed], passage

    groups = []
    for number, (segment, span) in enumerate(zip(outline.segments, record["segments"], strict=True), 1):
        cells = number, None, None, segment.title, None, None, span.start, span.end
        groups.append([(*place, "segment", *cells, *extent(segment.sentences, segment.sentences.start))])
    phrases = zip(outline.phrases, record["phrases"], outline.placements, strict=True)
    for number, (phrase, span, (home, _)) in enumerate(phrases, 1):
        numbers = home + 1, number, None if phrase.parent is None else phrase.parent + 1
        values = phrase.text, document.body[phrase.start : phrase.end], span.score, span.start, span.end
        groups[home].append((*place, "phrase", *numbers, *values, *extent(phrase.passage, phrase.sentence)))
    return (row for group in groups for row in group)


def token_rows(corpus: Corpus) -> Iterator[SheetRow]:
    """Yield a row for each morpheme."""
    morphemes, vocabulary = corpus.morphemes, corpus.morphemes.vocabulary
    fields = vocabulary.derived(
        "cells", lambda: list(zip(*map(vocabulary.__getitem__, _FIELDS), strict=True))
    )
    columns = morphemes.types, morphemes.starts, morphemes.ends
    offsets = corpus.source_spans(morphemes.starts, morphemes.ends)
    rows = list(zip(*(column.tolist() for column in (*columns, *offsets)), strict=True))
    sentences = zip(
        pairwise(morphemes.bounds.tolist()), sentence_places(corpus), _spoken(corpus), strict=True
    )
    for (first, stop), place, spoken in sentences:
        for number, (kind, low, high, start, end) in enumerate(rows[first:stop], 1):
            surf = corpus.body[low:high]
            org = vocabulary.base_forms[kind] or surf
            yield *place, number, surf, org, *fields[kind], start, end, *spoken


def firing_rows(corpus: Corpus, shown: Ints) -> Iterator[SheetRow]:
    """Yield a row for each winner among the firings at the indices `shown`, with its contexts."""
    firings, places, spoken = corpus.firings, sentence_places(corpus), _spoken(corpus)
    winners = shown[firings.lost_to[shown] == WON]
    bounds, starts = corpus.bounds.tolist(), firings.characters(winners)[0].tolist()
    records = trace_record(corpus, winners)["firings"]
    for firing, sentence, start in zip(records, firings.sentences[winners].tolist(), starts, strict=True):
        end = start + len(firing.text)
        left = corpus.body[max(start - CONTEXT, bounds[sentence]) : start]
        right = corpus.body[end : min(end + CONTEXT, bounds[sentence + 1])]
        yield (
            *places[sentence], firing.label, firing.category, firing.rule, left, firing.text, right,
            firing.output, firing.start, firing.end, firing.file, firing.line, *spoken[sentence],
            "; ".join(map(str, firing.partners)),
        )  # fmt: skip


def sentence_places(corpus: Corpus) -> list[tuple[str, str, int]]:
    """Return each sentence's file, its document's address, and its number in that document."""
    return [
        (file, address, number + 1)
        for document in corpus.documents
        for file, address in [(document.file, document.address)]
        for number in range(len(document))
    ]


def _spoken(corpus: Corpus) -> list[SheetRow]:
    """Return when each sentence starts and who says it, or None where that is unknown."""
    unknown = [None] * len(corpus)
    times = unknown if corpus.times is None else corpus.times[:, 0].tolist()
    seconds = [None if time is None or isnan(time) else time for time in times]
    return list(zip(seconds, corpus.columns.get(SPEAKER, unknown), strict=True))
