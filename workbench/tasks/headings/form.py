"""Which candidates are well formed as headings, by the rules of `rules/headings.rules`."""

from __future__ import annotations

import numpy as np

from workbench.arrays import Bools, Ints
from workbench.features.words import starts_label, winners_of, winning_firings
from workbench.tasks.phrases.candidates import output_of
from workbench.tasks.phrases.context import CandidateContext, range_maxima

FLAW, FALSE_START, FALSE_END = "heading-flaw", "heading-false-start", "heading-false-end"
"""Optional labels, for what no heading may hold, start with and end with."""
DOUBT, PREDICATE, AGENT = "heading-doubt", "heading-predicate", "heading-agent"
"""Optional labels, for a sign of a side detail, for a verb, and for a person or an organisation."""


def label_counts(context: CandidateContext, label: str) -> Ints:
    """Return how many spans with a label start within each candidate."""
    starts = winning_firings(context.corpus).starts[winners_of(context.corpus, label)]
    return starts.searchsorted(context.candidates.ends) - starts.searchsorted(context.candidates.starts)


def ends_with_label(context: CandidateContext, label: str) -> Bools:
    """Tell which candidates end where a span with a label does."""
    ends = np.zeros(len(context.corpus.morphemes) + 1, bool)
    ends[winning_firings(context.corpus).ends[winners_of(context.corpus, label)]] = True
    return ends[context.candidates.ends]


def well_formed(context: CandidateContext) -> Bools:
    """Tell which candidates may be headings. A paraphrase must also pass `keeps_flaw`."""
    corpus, candidates = context.corpus, context.candidates
    flawed = (label_counts(context, FLAW) > 0) | ends_with_label(context, FALSE_END)
    flawed |= starts_label(corpus, FALSE_START)[candidates.starts]
    return candidates.self_contained & ~(flawed & (candidates.paraphrases < 0)) & ~_repeat_a_word(context)


def keeps_flaw(context: CandidateContext, row: int) -> bool:
    """Tell whether a candidate's paraphrase keeps the wording of a flaw or a false start in its span."""
    corpus, candidates = context.corpus, context.candidates
    if candidates.paraphrases[row] < 0:
        return False
    start, end = candidates.starts[row], candidates.ends[row]
    paraphrase = output_of(corpus, candidates.paraphrases[row]) or ""
    flaws = (start + np.flatnonzero(starts_label(corpus, FLAW)[start:end])).tolist()
    return any(corpus.morphemes.wording(flaw, flaw + 1) in paraphrase for flaw in flaws) or (
        starts_label(corpus, FALSE_START)[start]
        and paraphrase.startswith(corpus.morphemes.wording(start, start + 1))
    )


def _repeat_a_word(context: CandidateContext) -> Bools:
    """Tell which candidates hold a content word twice, as a speaker's restart does."""
    mentions = context.chains.mention_of
    order = np.sort(mentions.astype(np.int64) << 32 | np.arange(len(mentions))) & 0xFFFFFFFF  # a fast argsort
    repeats = np.flatnonzero(np.diff(mentions[order]) == 0)
    previous_ends = np.zeros(len(mentions), np.float32)
    previous_ends[order[repeats + 1]] = order[repeats] + 1
    return range_maxima(previous_ends, *context.word_ranges) > context.word_ranges[0]
