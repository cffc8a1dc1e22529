"""An outline, as the classifiers predict it and as a linguist labels it, and its two span layers."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.arrays import Bools
from workbench.corpus.corpus import Corpus, Document
from workbench.corpus.layers import Spans

GOLD_SEGMENTS, GOLD_PHRASES = "gold segments", "gold phrases"
"""The span layers that hold a linguist's labels."""
AUTHOR_HEADINGS = "author headings"
"""The span layer of the sentences that an unlabelled file marks as headings. Its column is `level`."""


@dataclass(frozen=True)
class Segment:
    """Consecutive sentences on one topic, with their heading."""

    sentences: range
    title: str | None


@dataclass(frozen=True)
class Phrase:
    """A topic phrase. `start` and `end` count characters of its document's body."""

    sentence: int
    start: int
    end: int
    text: str
    """The wording, or its paraphrase."""
    passage: range
    """The sentences that describe it."""
    score: float = 1.0
    parent: int | None = None
    """The number, from 0, of the phrase whose passage holds this one's."""


@dataclass(frozen=True)
class Outline:
    """Segments cover every sentence in order, and phrases are in text order."""

    segments: tuple[Segment, ...]
    phrases: tuple[Phrase, ...] = ()

    @property
    def boundaries(self) -> list[int]:
        """The sentences that open a segment, the first apart."""
        return [segment.sentences.start for segment in self.segments[1:]]

    @classmethod
    def concatenate(cls, outlines: Sequence[Outline], documents: Sequence[Document]) -> Outline:
        """Return the outlines of some documents as that of the documents end to end."""
        segments: list[Segment] = []
        phrases: list[Phrase] = []
        sentences = characters = 0
        for outline, document in zip(outlines, documents, strict=True):
            moved, first = outline.moved(sentences, characters), len(phrases)
            segments += moved.segments
            phrases += [
                phrase if phrase.parent is None else replace(phrase, parent=phrase.parent + first)
                for phrase in moved.phrases
            ]
            sentences, characters = sentences + len(document), characters + len(document.body)
        return cls(tuple(segments), tuple(phrases))

    def moved(self, sentences: int, characters: int) -> Outline:
        """Return the outline of the same text with so many sentences and characters put before it."""

        def shift(span: range) -> range:
            return range(span.start + sentences, span.stop + sentences)

        phrases = (
            replace(
                phrase,
                sentence=phrase.sentence + sentences,
                start=phrase.start + characters,
                end=phrase.end + characters,
                passage=shift(phrase.passage),
            )
            for phrase in self.phrases
        )
        return Outline(
            tuple(Segment(shift(segment.sentences), segment.title) for segment in self.segments),
            tuple(phrases),
        )

    @property
    def placements(self) -> list[tuple[int, int | None]]:
        """Where each phrase is listed: its segment, and its parent if that is in the same segment."""
        boundaries = self.boundaries
        segments = [bisect_right(boundaries, phrase.sentence) for phrase in self.phrases]
        return [
            (
                segment,
                phrase.parent if phrase.parent is not None and segments[phrase.parent] == segment else None,
            )
            for phrase, segment in zip(self.phrases, segments, strict=True)
        ]


@dataclass
class AuthorHeading:
    """A heading in the text of a document, and the section that it heads."""

    sentences: range
    text: str
    level: int
    opens: int
    """The sentence at which its section opens: its own first, or that of any headings directly above it."""
    closes: int
    """The sentence after its section."""


def author_headings(document: Corpus) -> list[AuthorHeading]:
    """Return the headings that are part of a document's text, in order."""
    spans, headings, unclosed = document.spans(AUTHOR_HEADINGS), list[AuthorHeading](), list[AuthorHeading]()
    edges = document.bounds.searchsorted(np.column_stack([spans.starts, spans.ends])).tolist()
    for (first, stop), text, level in zip(edges, spans.labels, spans.columns.get("level", ()), strict=True):
        while unclosed and unclosed[-1].level >= level:
            unclosed.pop().closes = first
        opens = headings[-1].opens if headings and headings[-1].sentences.stop == first else first
        headings.append(AuthorHeading(range(first, stop), text or "", level, opens, len(document)))
        unclosed.append(headings[-1])
    return headings


def title_sentences(document: Corpus, outline: Outline) -> set[int]:
    """Return the sentences that only repeat the title of a longer segment, since they are its heading."""
    segments = {segment.sentences.start: segment for segment in outline.segments}
    return {
        sentence
        for heading in author_headings(document)
        if (segment := segments.get(heading.opens)) and segment.title == heading.text
        if heading.sentences.stop < segment.sentences.stop
        for sentence in heading.sentences
    }


def segments_from(titles: Mapping[int, str | None], length: int) -> tuple[Segment, ...]:
    """Return the segments that open at the keys of `titles`. The first sentence always opens one."""
    starts = sorted({0, *titles}) if length else []
    edges = zip(starts, [*starts[1:], length], strict=False)
    return tuple(Segment(range(start, stop), titles.get(start)) for start, stop in edges)


def with_gold_outline(document: Document, outline: Outline, *, segments: bool, phrases: bool) -> Document:
    """Return the document with an outline as its gold layers. The flags say which parts were labelled."""
    layers = {GOLD_SEGMENTS: _segment_spans(document, outline)} if segments else {}
    layers |= {GOLD_PHRASES: _phrase_spans(outline)} if phrases else {}
    return document.with_layers(layers).with_info(gold_layers=document.info[0].gold_layers.union(layers))


def _segment_spans(document: Document, outline: Outline) -> Spans:
    edges = document.bounds[[*(segment.sentences.start for segment in outline.segments), len(document)]]
    return Spans(edges[:-1], edges[1:], [segment.title for segment in outline.segments])


def _phrase_spans(outline: Outline) -> Spans:
    phrases = outline.phrases
    starts, ends = np.array([(phrase.start, phrase.end) for phrase in phrases], np.intp).reshape(-1, 2).T
    passages = [
        (phrase.passage.start - phrase.sentence, phrase.passage.stop - phrase.sentence) for phrase in phrases
    ]
    return Spans(starts, ends, [phrase.text for phrase in phrases], {"passage": passages})


def gold_outline(document: Document) -> Outline:
    """Return a document's gold layers as an outline. Without labelled segments, it has a single one."""

    def build() -> Outline:
        segments, spans = document.spans(GOLD_SEGMENTS), document.spans(GOLD_PHRASES)
        titles = dict(zip(document.sentence_at(segments.starts).tolist(), segments.labels, strict=True))
        rows = np.column_stack([document.sentence_at(spans.starts), spans.starts, spans.ends]).tolist()
        phrases = [
            Phrase(sentence, start, end, text or "", range(sentence + first, sentence + stop))
            for (sentence, start, end), text, (first, stop) in zip(
                rows, spans.labels, spans.columns.get("passage", ()), strict=True
            )
        ]
        return Outline(segments_from(titles, len(document)), tuple(phrases))

    return document.derived(gold_outline, build)


def has_gold_segments(document: Document) -> bool:
    """Tell whether someone marked the document's sections, so that its other gaps are no boundaries."""
    return GOLD_SEGMENTS in document.info[0].gold_layers


def has_gold_phrases(document: Document) -> bool:
    """Tell whether someone marked the document's topic phrases, so that its other noun phrases are none."""
    return GOLD_PHRASES in document.info[0].gold_layers


def labelled_gaps(corpus: Corpus) -> tuple[Bools, Bools]:
    """Tell of each sentence and one more whether the gap before it is labelled, and whether as a boundary."""
    inner = corpus.positions > 0
    opens = np.zeros(len(corpus), bool)
    opens[corpus.sentence_at(corpus.spans(GOLD_SEGMENTS).starts)] = True
    opens &= inner
    follows = inner & np.isin(corpus.document_of, corpus.document_of[opens])
    return np.append(follows, False), np.append(opens, False)
