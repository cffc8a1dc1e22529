"""How likely each word of a segment is to stand in its heading: the features, and their fitting."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.arrays import Floats, Ints, bounds_of, expand_ranges, group_sums
from workbench.corpus.corpus import Document
from workbench.corpus.outline import gold_outline
from workbench.models.features import DenseFeatures, SparseFeatures
from workbench.models.fitting import fit_linear
from workbench.models.scorer import Linear, probability
from workbench.tasks.phrases.context import CandidateContext, segment_bounds_of
from workbench.tasks.phrases.cues import field_values
from workbench.tasks.phrases.scoring import dense_scores, with_dense

SUPPORT = "in likely phrases"
MAX_SCORE = 9.0
"""Phrase scores are clipped to this size. The lowest stands for no phrase at all."""
_LEAST_WEIGHT = 0.06  # smaller ones, which most lemmas have, are not stored
_NEARBY = 60  # sentences


@dataclass(frozen=True, eq=False)
class SegmentKeywords:
    """A row for each distinct content word of each segment."""

    context: CandidateContext
    scores: Floats
    """Every candidate's log odds of being a topic phrase."""

    @cached_property
    def _row_of_mention(self) -> Ints:
        """The row of each mention of the lexical chains."""
        chains = self.context.chains
        segments = self.context.segment_of[chains.sentences]
        opens = (np.diff(segments, prepend=-1) != 0) | chains.opens_chain
        return bounds_of(opens.view(np.uint8))[1:] - 1

    @cached_property
    def rows(self) -> Ints:
        """The row of each of `context.words`."""
        return self._row_of_mention[self.context.chains.mention_of]

    @cached_property
    def morphemes(self) -> Ints:
        """A morpheme that spells each row's word."""
        morphemes = np.empty(self.rows.max(initial=-1) + 1, np.intp)
        morphemes[self.rows] = self.context.words
        return morphemes

    @cached_property
    def segments(self) -> Ints:
        """The segment of each row."""
        return self.context.segment_of[self.context.corpus.morphemes.sentence_of[self.morphemes]]

    @cached_property
    def mention_counts(self) -> Ints:
        """In how many sentences of its segment each row's word occurs."""
        return np.bincount(self._row_of_mention)

    def dense(self) -> DenseFeatures:
        """Return each row's features: how often and how early its word occurs, and in how likely phrases."""
        context, segments, size = self.context, self.segments, len(self.morphemes)
        chains, candidates = context.chains, context.candidates
        words, candidate_rows = expand_ranges(*context.word_ranges)
        scores = np.where(candidates.self_contained, self.scores.clip(-MAX_SCORE, MAX_SCORE), -MAX_SCORE)
        mention_scores = _highest(chains.mention_of[words], scores[candidate_rows], len(chains.sentences))
        best = _highest(self._row_of_mention, mention_scores, size)
        probabilities = probability(mention_scores)
        depth = chains.sentences - context.segment_bounds[context.segment_of[chains.sentences]]

        def total(values: Floats) -> Floats:
            return group_sums(self._row_of_mention, values, size)

        support, counts = total(probabilities), self.mention_counts
        firsts = bounds_of(counts)[:-1]
        lasts, lengths = firsts + counts - 1, np.diff(context.segment_bounds)[segments]
        corpus, starts = context.corpus, context.segment_bounds[segments]
        characters = (corpus.morphemes.ends - corpus.morphemes.starts)[self.morphemes]
        first_words = np.full(size, len(self.rows))
        np.minimum.at(first_words, self.rows, np.arange(len(self.rows)))
        words_before = first_words - context.words_before[corpus.morphemes.bounds[starts]]
        return {
            SUPPORT: support,
            "in likely phrases: share of the segment's": support
            / np.bincount(segments, support + 1e-3)[segments],
            "in likely phrases: where a topic opens": total(
                probabilities * probability(context.gap_scores)[chains.sentences]
            ),
            "its best phrase against the segment's best": best
            - _highest(segments, best, len(context.segment_bounds))[segments],
            "early in the segment": total(1 / (1 + depth)),
            "frequent in the segment": np.log(np.bincount(self.rows, minlength=size)),
            "in no phrase": best == -MAX_SCORE,
            "one character": characters == 1,
            "characters": np.log(characters),
            "rare": context.idf[firsts],
            "rare nearby": chains.local_idf[firsts],
            "sentences: share of the segment's": counts / lengths,
            "sentences: share of those nearby": counts
            / np.maximum(chains.count_within(_NEARBY)[firsts], counts),
            "sentences: more than one": counts > 1,
            "reach: first mention": depth[firsts] / lengths,
            "reach: first to last mention": (depth[lasts] - depth[firsts]) / lengths,
            "reach: in the first sentence": depth[firsts] == 0,
            "reach: in the last sentence": depth[lasts] == lengths - 1,
            "reach: among the first words": 1 / (1 + words_before / 8),
            "reach: absent before": np.log(np.minimum(chains.distances(-1)[firsts], _NEARBY)),
            "reach: absent after": np.log(np.minimum(chains.distances(1)[lasts], _NEARBY)),
            "words in the segment": np.log(np.bincount(segments)[segments]),
        }

    def cues(self) -> SparseFeatures:
        """Return each row's lemma and part of speech."""
        size = len(self.morphemes)
        lemmas, lemma_of = field_values(self.context.corpus, "lemma", self.morphemes)
        tags, tag_of = field_values(self.context.corpus, "pos", self.morphemes)
        names = [f"lemma: {lemma}" for lemma in lemmas] + [f"pos: {tag}" for tag in tags]
        columns = np.append(lemma_of, tag_of + len(lemmas))
        return SparseFeatures(size, names, np.tile(np.arange(size), 2), columns, np.ones(2 * size))

    def probabilities(self, weights: Linear) -> Floats:
        """Return the probability that each of `context.words` stands in its segment's heading."""
        scores = dense_scores(weights, self.dense()) + weights.scores(self.cues()) - weights.bias
        return probability(scores)[self.rows]


def fit_keywords(
    context: CandidateContext, scores: Floats, labelled: Sequence[Document], document_weights: Floats
) -> Linear:
    """Fit the log odds that a word is in its segment's heading, given the candidates' phrase scores.

    It learns from the labelled segments, which serves predicted ones as well as learning from those.
    """
    corpus, outlines = context.corpus, list(map(gold_outline, labelled))
    bounds = segment_bounds_of([[segment.sentences for segment in outline.segments] for outline in outlines])
    keywords = SegmentKeywords(replace(context, segment_bounds=bounds), scores)
    titles = [segment.title or "" for outline in outlines for segment in outline.segments]
    titles = [titles[segment] for segment in keywords.segments.tolist()]
    spans = corpus.morphemes.starts[keywords.morphemes], corpus.morphemes.ends[keywords.morphemes]
    labels = [corpus.body[start:end] in title for start, end, title in zip(*spans, titles, strict=True)]
    documents = corpus.document_of[corpus.morphemes.sentence_of[keywords.morphemes]]
    weights = document_weights[documents] * np.array([bool(title) for title in titles])
    # The prior gives sensible headings even where no section has a title.
    prior = Linear({SUPPORT: 1.0}, -3.0)
    features = with_dense(keywords.cues(), keywords.dense())
    fitted = fit_linear(
        features, np.array(labels, bool), weights=weights, prior=prior, penalty=2.0, bias_penalty=1.0
    )
    return Linear(
        {name: weight for name, weight in fitted.weights.items() if abs(weight) >= _LEAST_WEIGHT}, fitted.bias
    )


def _highest(groups: Ints, scores: Floats, size: int) -> Floats:
    highest = np.full(size, -MAX_SCORE)
    np.maximum.at(highest, groups, scores)
    return highest
