"""The possible headings of each segment, ranked by how near they should come to a labelled heading."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from workbench.arrays import Bools, Floats, Ints, expand_ranges
from workbench.features.words import FUNCTION_WORD
from workbench.models.scorer import Linear
from workbench.tasks.headings.form import AGENT, DOUBT, PREDICATE, ends_with_label, label_counts, well_formed
from workbench.tasks.headings.keywords import MAX_SCORE, SegmentKeywords
from workbench.tasks.headings.plausibility import KnownCompounds, doubts
from workbench.tasks.phrases.context import range_sums
from workbench.tasks.phrases.scoring import order_by_score, ranks

USUAL_LENGTH = 14
"""About the length of a labelled heading, in characters."""
MAX_PAIR_LENGTH = 22
_MAX_OPTIONS = 16  # distinct candidates kept for each segment; `_pairs` has 64 bits for them
_PHRASE_WEIGHT, _DOUBT_WEIGHT = 0.08, 0.35
_BARE_WORD_WEIGHT, _BARE_TERM_WEIGHT = 0.25, 0.45
_LEAST_TERM_IDF, _LEAST_TERM_MENTIONS = 0.75, 3
_PAIR_WEIGHT, _AGENT_WEIGHT = 0.95, 0.8
_TOPIC_WEIGHT = 1.25  # a probable topic phrase reads better alone than a pair that overlaps a little more
_LEAST_SUBJECT_SCORE = -4.0  # log odds of being a topic phrase
_LEAST_SUBJECT_SHARE = 0.12  # of a candidate's characters, that are expected to stand in the heading


@dataclass(frozen=True, eq=False)
class HeadingCandidates:
    """Possible headings, by segment and the best first. Each is one candidate, or two in text order."""

    segments: Ints
    firsts: Ints
    seconds: Ints
    """-1 where there is only one."""

    @classmethod
    def of(
        cls, keywords: SegmentKeywords, weights: Linear, known: KnownCompounds, bonus: Floats | float = 0.0
    ) -> HeadingCandidates:
        """Rank well-formed candidates and pairs by their expected overlap (Dice) with the true heading.

        `weights` is the keyword model. `bonus` is added to each candidate's score, which is mostly below 1.
        """
        context, candidates = keywords.context, keywords.context.candidates
        morphemes, probabilities = context.corpus.morphemes, keywords.probabilities(weights)
        word_lengths = morphemes.ends[context.words] - morphemes.starts[context.words]
        lengths = candidates.characters[1] - candidates.characters[0]
        shared = range_sums(word_lengths * probabilities, *context.word_ranges)
        doubt, specificity = doubts(context, known) + label_counts(context, DOUBT), _specificity(keywords)
        trust = np.exp(_PHRASE_WEIGHT * keywords.scores.clip(-MAX_SCORE, MAX_SCORE) - _DOUBT_WEIGHT * doubt)
        is_agent = ends_with_label(context, AGENT)
        overlaps = shared * specificity * trust * np.where(is_agent, _AGENT_WEIGHT, 1)
        scores = overlaps * np.where(keywords.scores > 0, _TOPIC_WEIGHT, 1) / (lengths + USUAL_LENGTH) + bonus

        segments = context.segment_of[candidates.sentences]
        rows = np.flatnonzero(well_formed(context))
        rows = rows[order_by_score(segments[rows], scores[rows])]
        wordings = segments[rows].astype(np.int64) << 32 | context.phrase_hashes[rows]
        rows = rows[np.sort(np.unique(wordings, return_index=True)[1])]
        rows = np.sort(rows[ranks(segments[rows], scores[rows]) < _MAX_OPTIONS])

        joinable = (shared > _LEAST_SUBJECT_SHARE * lengths) & (doubt < 1) & (specificity > _BARE_WORD_WEIGHT)
        joinable &= keywords.scores > _LEAST_SUBJECT_SCORE
        joinable &= (label_counts(context, PREDICATE) == 0) | (candidates.paraphrases >= 0)
        firsts, seconds = _pairs(keywords, probabilities, rows, joinable[rows])
        pair_lengths = lengths[firsts] + lengths[seconds] + 1
        pair_scores = _PAIR_WEIGHT * (overlaps[firsts] + overlaps[seconds]) / (pair_lengths + USUAL_LENGTH)
        better = (pair_scores > np.maximum(scores[firsts], scores[seconds])) & (
            pair_lengths <= MAX_PAIR_LENGTH
        )
        shapes = (specificity == 1) * (
            1 + (label_counts(context, FUNCTION_WORD) > 0)
        )  # 水, 水道管, 町の水道管
        better &= (is_agent[firsts] == is_agent[seconds]) & (np.abs(shapes[firsts] - shapes[seconds]) <= 1)

        firsts, seconds = np.append(rows, firsts[better]), np.append(np.full(len(rows), -1), seconds[better])
        order = order_by_score(segments[firsts], np.append(scores[rows], pair_scores[better]))
        return cls(segments[firsts[order]], firsts[order], seconds[order])


def _specificity(keywords: SegmentKeywords) -> Floats:
    """Return 1 for each candidate of several morphemes, and less for a bare word.

    A term, which is a rare word that recurs in the segment, says more alone than any other word.
    """
    context = keywords.context
    recurs = keywords.mention_counts[keywords.rows] >= _LEAST_TERM_MENTIONS
    is_term = recurs & (context.idf[context.chains.mention_of] > _LEAST_TERM_IDF)
    bare = np.where(range_sums(is_term * 1.0, *context.word_ranges), _BARE_TERM_WEIGHT, _BARE_WORD_WEIGHT)
    return np.where(context.candidates.ends - context.candidates.starts == 1, bare, 1.0)


def _pairs(
    keywords: SegmentKeywords, probabilities: Floats, rows: Ints, joinable: Bools
) -> tuple[Ints, Ints]:
    """Return the pairs of joinable candidates of a segment, in text order, whose likeliest keywords recur.

    Two are not paired if one of `rows` holds both keywords: the text has then told how they are related.
    """
    context = keywords.context
    segments = context.segment_of[context.candidates.sentences[rows]]
    words, owners = expand_ranges(context.word_ranges[0][rows], context.word_ranges[1][rows])
    holders = np.zeros(len(keywords.morphemes), np.uint64)  # a bit for each candidate of the word's segment
    places = (owners - segments.searchsorted(segments)[owners]).astype(np.uint64)
    np.bitwise_or.at(holders, keywords.rows[words], np.uint64(1) << places)

    keys = keywords.rows[words]
    usable = (
        (ranks(owners, probabilities[words]) == 0) & joinable[owners] & (keywords.mention_counts[keys] > 1)
    )
    rows, segments, holders = rows[owners[usable]], segments[owners[usable]], holders[keys[usable]]
    later, earlier = expand_ranges(np.arange(len(rows)) + 1, segments.searchsorted(segments, "right"))
    apart = (holders[earlier] & holders[later]) == 0
    return rows[earlier[apart]], rows[later[apart]]
