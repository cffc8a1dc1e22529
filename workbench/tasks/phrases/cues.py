"""The cues of each candidate: what fired in and around it, and the words at its edges.

Candidates overlap and share most of their cues, so each cue is kept once and a candidate has a range of them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.arrays import Floats, Ints, bounds_of, expand_ranges
from workbench.corpus.corpus import Corpus
from workbench.features.cues import SentenceCues, class_name, cue_types
from workbench.features.sliding import neighbour
from workbench.features.words import winning_firings
from workbench.models.features import SparseFeatures
from workbench.models.scorer import Linear
from workbench.tasks.phrases.context import CandidateContext, range_sums

SENTENCES = {"sentence ": 0, "next sentence ": 1, "previous sentence ": -1}
"""The prefix of the cues of each sentence that a candidate reads, with its distance from the candidate's."""
NEARBY_WORDS = "has the word", "soon after", "just before"
"""The relations of cues that are single lemmas anywhere in a stretch."""
EDGE_WORDS = "last word", "word before", "word after", "second word after", "next content word"
"""The relations of cues that are the lemma at one place."""
_AFTER, _BEFORE = 6, 4  # morphemes


@dataclass(frozen=True, eq=False)
class CueRanges:
    """One group of cues: candidate i has `names[columns[starts[i]:ends[i]]]`."""

    names: Sequence[str]
    columns: Ints
    starts: Ints
    ends: Ints
    winners: Ints | None = None
    """The firing behind each of `columns`, as a number among `winning_firings(corpus)`."""

    def scores(self, linear: Linear) -> Floats:
        """Return the sum of the weights of each candidate's cues."""
        return range_sums(linear.of(self.names)[self.columns], self.starts, self.ends)


def cue_matrix(cue_ranges: Sequence[CueRanges], rows: Ints) -> SparseFeatures:
    """Return the cues of some candidates as a matrix. A cue that a candidate has twice counts twice."""
    numbers: dict[str, int] = {}
    row_blocks, columns = [], []
    for ranges in cue_ranges:
        cues, row_numbers = expand_ranges(ranges.starts[rows], ranges.ends[rows])
        present, inverse = np.unique(ranges.columns[cues], return_inverse=True)
        named = [numbers.setdefault(ranges.names[column], len(numbers)) for column in present.tolist()]
        row_blocks.append(row_numbers)
        columns.append(np.array(named, np.intp)[inverse])
    matrix_rows = np.concatenate(row_blocks)
    return SparseFeatures(
        len(rows), tuple(numbers), matrix_rows, np.concatenate(columns), np.ones(len(matrix_rows), np.float32)
    )


def candidate_cues(context: CandidateContext) -> list[CueRanges]:
    """Return all groups of cues: firings in and beside a candidate and in nearby sentences, and words."""
    return [*_firings(context), *_sentences(context), *_words(context)]


def _firings(context: CandidateContext) -> Iterator[CueRanges]:
    corpus, candidates, winners = context.corpus, context.candidates, winning_firings(context.corpus)
    names, of_rule = np.unique(
        [class_name(rule) for rule in corpus.firings.ruleset.rules], return_inverse=True
    )
    found_by = [f"found by: {name}" for name in names]
    fired = candidates.winners
    yield CueRanges(
        found_by, of_rule[winners.rules[fired]], candidates.bounds[:-1], candidates.bounds[1:], fired
    )

    types = cue_types(corpus.firings.ruleset)
    classes = types.classes.take(winners.rules)
    classes[fired] = -1
    cue_firings = np.flatnonzero(classes >= 0)
    size, sentences = len(corpus.morphemes.sentence_of), candidates.sentences
    followed = candidates.ends < corpus.morphemes.bounds[sentences + 1]
    preceded = candidates.starts > corpus.morphemes.bounds[sentences]

    def related(relation: str, order: Ints, starts: Ints, ends: Ints) -> CueRanges:
        return CueRanges([f"{relation}: {name}" for name in types.names], classes[order], starts, ends, order)

    before = bounds_of(np.bincount(winners.starts[cue_firings], minlength=size + 1))
    yield related("contains", cue_firings, before[candidates.starts], before[candidates.ends])
    yield related("followed by", cue_firings, before[candidates.ends], before[candidates.ends + followed])
    ends = winners.ends[cue_firings]
    by_end, before = (
        cue_firings[np.argsort(ends, kind="stable")],
        bounds_of(np.bincount(ends, minlength=size + 1)),
    )
    yield related("ends with", by_end, before[candidates.ends], before[candidates.ends + 1])
    yield related("preceded by", by_end, before[candidates.starts], before[candidates.starts + preceded])


def _sentences(context: CandidateContext) -> Iterator[CueRanges]:
    corpus, sentences = context.corpus, context.candidates.sentences
    sentence_cues = SentenceCues(corpus)
    bounds = np.searchsorted(sentence_cues.cues.rows, np.arange(len(corpus) + 1))
    for prefix, offset in SENTENCES.items():
        read = neighbour(corpus, offset)[sentences].clip(max=len(corpus) - 1)
        exists = (corpus.positions[sentences] >= -offset) & (corpus.remaining[sentences] > offset)
        names = [prefix + name for name in sentence_cues.names]
        yield CueRanges(names, sentence_cues.cues.columns, bounds[read], bounds[read + exists])


def _words(context: CandidateContext) -> Iterator[CueRanges]:
    corpus, candidates = context.corpus, context.candidates
    starts, ends, sentences = candidates.starts, candidates.ends, candidates.sentences
    first, last = corpus.morphemes.bounds[sentences], corpus.morphemes.bounds[sentences + 1]
    tags, tag_of = field_values(corpus, "pos")
    yield CueRanges([f"has a word tagged: {tag}" for tag in tags], tag_of, starts, ends)
    yield CueRanges([f"last word is tagged: {tag}" for tag in tags], tag_of, ends - 1, ends)
    yield CueRanges([f"first word is tagged: {tag}" for tag in tags], tag_of, starts, starts + 1)

    lemmas, lemma_of = field_values(corpus, "lemma")
    stretches = (
        (starts, ends),
        (ends, np.minimum(ends + _AFTER, last)),
        (np.maximum(starts - _BEFORE, first), starts),
    )
    for relation, stretch in zip(NEARBY_WORDS, stretches, strict=True):
        yield CueRanges([f"{relation}: {lemma}" for lemma in lemmas], lemma_of, *stretch)

    def word(relation: str, morphemes: Ints) -> CueRanges:
        """The lemma at one place for each candidate. Only lemmas that occur there are named."""
        inside = (morphemes >= first) & (morphemes < last)
        codes = lemma_of[morphemes[inside]]
        present = np.bincount(codes, minlength=len(lemmas)) > 0
        names = [f"{relation}: {lemmas[code]}" for code in np.flatnonzero(present).tolist()]
        bounds = bounds_of(inside.view(np.uint8))
        return CueRanges(names, (np.cumsum(present) - 1)[codes], bounds[:-1], bounds[1:])

    next_words = np.append(context.words, -1)[context.word_ranges[1]]
    yield from map(word, EDGE_WORDS, (ends - 1, starts - 1, ends, ends + 1, next_words))


def field_values(corpus: Corpus, field: str, morphemes: Ints | slice = slice(None)) -> tuple[list[str], Ints]:
    """Return the distinct values of a field among some morphemes, and the index of each one's value."""
    numbers: dict[str, int] = {}
    values, types = corpus.morphemes.vocabulary[field], corpus.morphemes.types[morphemes]
    present, coded = np.flatnonzero(np.bincount(types)), np.zeros(len(values), np.intp)
    coded[present] = [numbers.setdefault(values[code], len(numbers)) for code in present.tolist()]
    return list(numbers), coded[types]
