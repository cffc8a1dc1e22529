"""Gathering chosen sentences of many documents into a corpus of their own."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from workbench.arrays import Ints, bounds_of, code_points, expand_ranges
from workbench.corpus.corpus import MORPHEMES, Corpus, DocumentInfo, Source
from workbench.corpus.morphemes import Vocabulary


def excerpts(corpus: Corpus, sentences: Ints) -> Corpus:
    """Return some sentences of an analysed corpus, given in order, with their columns and morphemes.

    Each run of consecutive sentences becomes a document, so that no sentence gains a false neighbour. It
    keeps its name, its file, its `first_sentence` and its offsets in the source. The source's text and the
    unused vocabulary are left behind, so that the result is cheap to keep, to send and to concatenate.
    """
    lows, highs = corpus.bounds[sentences], corpus.bounds[sentences + 1]
    bounds = bounds_of(highs - lows)
    shifts = bounds[:-1] - lows
    body = "".join([corpus.body[low:high] for low, high in zip(lows.tolist(), highs.tolist(), strict=True)])
    rows, owners = expand_ranges(*(np.searchsorted(corpus.runs[:, 0], edges) for edges in (lows, highs)))
    runs = corpus.runs[rows]
    runs[:, 0] += shifts[owners]

    positions = corpus.positions[sentences]
    firsts = np.flatnonzero((np.diff(sentences, prepend=-2) != 1) | (positions == 0))
    sources = {info.source: Source(info.source.name, "") for info in corpus.info}
    infos = map(corpus.info.__getitem__, corpus.document_of[sentences[firsts]].tolist())

    morphemes = corpus.morphemes.select(sentences)
    vocabulary, used = morphemes.vocabulary, np.bincount(morphemes.types) > 0
    types = np.flatnonzero(used)
    packed = {name: _lines(values, types) for name, values in vocabulary.packed.items()}
    morphemes = replace(
        morphemes,
        vocabulary=Vocabulary(len(types), packed, vocabulary.dictionaries),
        body=body,
        types=(np.cumsum(used) - 1)[morphemes.types],
        starts=morphemes.starts + shifts[morphemes.sentence_of],
        ends=morphemes.ends + shifts[morphemes.sentence_of],
    )
    return Corpus(
        [
            DocumentInfo(info.name, sources[info.source], first_sentence=info.first_sentence + position)
            for info, position in zip(infos, positions[firsts].tolist(), strict=True)
        ],
        np.append(firsts, len(sentences)),
        body,
        bounds,
        runs,
        corpus.paragraphs[sentences],
        None if corpus.times is None else corpus.times[sentences],
        {
            name: [cells[sentence] for sentence in sentences.tolist()]
            for name, cells in corpus.columns.items()
        },
        None if corpus.rows is None else corpus.rows[sentences],
        {MORPHEMES: morphemes},
    )


def _lines(text: str, numbers: Ints) -> str:
    """Return some lines of a text, without making a string of each."""
    codes = code_points(f"\n{text}\n")
    breaks = np.flatnonzero(codes == ord("\n"))
    chosen = codes[expand_ranges(breaks[numbers], breaks[numbers + 1])[0]]
    return chosen[1:].tobytes().decode("utf-32-le", "surrogatepass")
