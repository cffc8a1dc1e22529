"""A heading for each segment: the best of its options, or a stock heading for an opening or an ending."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from workbench.features.words import spoken_word_bounds, spoken_words, starts_label
from workbench.tasks.headings.form import keeps_flaw
from workbench.tasks.headings.options import HeadingCandidates
from workbench.tasks.headings.spelling import respelled
from workbench.tasks.phrases.context import CandidateContext
from workbench.tasks.phrases.selection import character_bigrams, is_near_duplicate

LEXICON = "headings"
SIGN_OFF, FAREWELL, WELCOME = "sign-off", "heading-farewell", "heading-welcome"
GREETING, THANKS, SUMMARY = "heading-greeting", "heading-thanks", "heading-summary"
FRAMING_SHARE = 0.12
"""A segment with more of a text's sentences than this is more than its opening or ending."""
MAX_GREETING, MAX_THANKS = 6, 4
"""A segment of more sentences than this is more than a greeting, or than a word of thanks."""
MAX_LENGTH = 26
"""A longer candidate is a heading only where there is no other."""
NEIGHBOURS = 8
"""A heading differs from so many before it, if its segment has another to offer."""
_MAX_QUOTATION = 20  # characters


def headings(context: CandidateContext, options: HeadingCandidates) -> list[str]:
    """Return each segment's heading: its best option that is short and repeats no recent heading."""
    joiners = _word_list(context, "joiners")
    firsts, seconds = options.firsts.tolist(), options.seconds.tolist()
    bounds = pairwise(options.segments.searchsorted(np.arange(len(context.segment_bounds))).tolist())
    titles: list[str] = []
    recent: deque[frozenset[str]] = deque(maxlen=NEIGHBOURS)
    for (low, high), (first, last) in zip(bounds, pairwise(context.segment_bounds.tolist()), strict=True):
        if context.corpus.positions[first] == 0:
            recent.clear()
        rejected = []
        for title in _heading_texts(context, zip(firsts[low:high], seconds[low:high], strict=True), joiners):
            if len(title) <= MAX_LENGTH and not is_near_duplicate(character_bigrams(title), recent):
                break
            rejected.append(title)
        else:
            title = min(rejected, key=lambda text: len(text) > MAX_LENGTH, default="")
        titles.append(title or _quotation(context, first, last))
        recent.append(character_bigrams(title))
    stock = dict(stock_headings(context))
    return [stock.get(number, title) for number, title in enumerate(titles)]


def _word_list(context: CandidateContext, name: str) -> Sequence[str]:
    return context.corpus.firings.ruleset.lists.get(LEXICON, {}).get(name, ())


def stock_headings(context: CandidateContext) -> Iterator[tuple[int, str]]:
    """Yield the first and last segments that only open or close their texts, with their headings."""
    corpus, lengths = context.corpus, np.diff(context.segment_bounds)

    def segments_with(label: str) -> set[int]:
        return set(context.segment_of[corpus.morphemes.sentence_of[starts_label(corpus, label)]].tolist())

    endings = segments_with(SIGN_OFF) | segments_with(FAREWELL)
    welcomes, greetings, thanks, summaries = map(segments_with, (WELCOME, GREETING, THANKS, SUMMARY))
    for first, stop in pairwise(context.segment_bounds.searchsorted(corpus.document_bounds).tolist()):
        last, frame = stop - 1, _word_list(context, "frame")
        choices = [  # the later ones override
            (first, _word_list(context, "greeting"), first in greetings and lengths[first] <= MAX_GREETING),
            (first, frame[:1], first in welcomes or last in endings),
            (last, _word_list(context, "thanks"), last in thanks and lengths[last] <= MAX_THANKS),
            (last, _word_list(context, "summary"), last in summaries),
            (last, frame[1:], last in endings),
        ]
        for segment, titles, applies in choices:
            if applies and titles and lengths[segment] <= FRAMING_SHARE * lengths[first:stop].sum():
                yield segment, titles[0]


def _heading_texts(
    context: CandidateContext, rows: Iterable[tuple[int, int]], joiners: Sequence[str]
) -> Iterator[str]:
    """Yield the text of each option. A pair is skipped if its halves share a word or hold a joiner."""

    def words(row: int) -> set[int]:
        return set(
            context.lemmas[context.words[context.word_ranges[0][row] : context.word_ranges[1][row]]].tolist()
        )

    for first, second in rows:
        if keeps_flaw(context, first) or (second >= 0 and keeps_flaw(context, second)):
            continue
        if second < 0:
            yield respelled(context, first)
        elif joiners and words(first).isdisjoint(words(second)):
            parts = respelled(context, first), respelled(context, second)
            if not any(joiner in part for joiner in joiners for part in parts):
                yield joiners[0].join(parts)


def _quotation(context: CandidateContext, first: int, last: int) -> str:
    """Return a segment's opening words in brackets, as the heading of one that has no candidate."""
    corpus = context.corpus
    low, high = spoken_word_bounds(corpus)[[first, last]]
    morphemes = spoken_words(corpus)[low : min(high, low + _MAX_QUOTATION + 1)]
    body, starts, ends = corpus.body, corpus.morphemes.starts, corpus.morphemes.ends
    words = "".join(
        body[starts[morpheme] : ends[morpheme]]
        for morpheme in morphemes
        if corpus.morphemes.sentence_of[morpheme] == corpus.morphemes.sentence_of[morphemes[0]]
    )
    return f"「{words}」" if 0 < len(words) <= _MAX_QUOTATION else f"「{words[:_MAX_QUOTATION]}…」"
