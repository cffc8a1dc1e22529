"""Telling sound wordings from a recogniser's errors, and compounds from nouns that merely ran together."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from workbench.arrays import Bools, Floats, Ints, expand_ranges
from workbench.corpus.corpus import Corpus
from workbench.features.chains import LexicalChains
from workbench.features.windows import MARGIN
from workbench.features.words import field_hashes, winners_of, winning_firings
from workbench.models.archive import ModelState, require
from workbench.tasks.phrases.context import CandidateContext, range_sums

NOUN_GROUP = "noun-group"
"""An optional label, for nouns in a row."""
_RADIUS = MARGIN // 2  # sentences
_BITS_PER_PAIR = 16  # so one pair in sixteen is wrongly taken for known
_UNKNOWN_PAIR_DOUBTS = np.array([0, 1, 0.5, 0])  # by the number of sentences that have the pair


@dataclass(frozen=True, eq=False)
class KnownCompounds:
    """The pairs of lemmas that stood together in a noun group in training: a Bloom filter with one hash."""

    bits: Ints = field(default_factory=lambda: np.zeros(1, np.uint8))

    @classmethod
    def of(cls, corpus: Corpus) -> KnownCompounds:
        """Return the compounds of an annotated corpus."""
        pairs = np.unique(noun_pairs(corpus)[1])
        bits = np.zeros(8 * (len(pairs) * _BITS_PER_PAIR // 8 + 1), bool)
        bits[pairs % len(bits)] = True
        return cls(np.packbits(bits, bitorder="little"))

    @classmethod
    def from_state(cls, state: ModelState) -> KnownCompounds:
        """Return the compounds stored in `state`. Raises ValueError if it is unsound."""
        bits = state.array("bits", "u", None)
        require(len(bits), "its table of compounds is empty")
        return cls(bits)

    def to_state(self) -> ModelState:
        """Return the compounds in the form in which they are stored."""
        return ModelState({"bits": self.bits})

    def contains(self, pairs: Ints) -> Bools:
        """Tell for each hash from `noun_pairs` whether the pair is known."""
        places = pairs % (8 * len(self.bits))
        known: Bools = (self.bits[places >> 3] >> (places & 7) & 1) > 0
        return known


def noun_pairs(corpus: Corpus) -> tuple[Ints, Ints]:
    """Return the morphemes that continue a compound, and a hash of each one's lemma with that before it."""
    winners, groups = winning_firings(corpus), winners_of(corpus, NOUN_GROUP)
    seconds = expand_ranges(winners.starts[groups] + 1, winners.ends[groups])[0]
    lemmas = field_hashes(corpus, "lemma")
    return seconds, lemmas[seconds - 1] * np.uint32(0x9E3779B1) + lemmas[seconds]


def doubts(context: CandidateContext, known: KnownCompounds) -> Floats:
    """Return how many signs of error each candidate has, where 1 is a strong sign.

    A wording is trusted if the training text had it or the text around repeats it: errors rarely recur.
    """
    corpus, candidates, chains = context.corpus, context.candidates, context.chains
    is_short = np.zeros(len(corpus.morphemes), bool)
    is_short[context.words] = (corpus.morphemes.ends - corpus.morphemes.starts)[context.words] == 1

    seconds, pairs = noun_pairs(corpus)
    pair_chains = LexicalChains.of(corpus, pairs, corpus.morphemes.sentence_of[seconds])
    counts = pair_chains.count_within(_RADIUS)[pair_chains.mention_of].astype(np.intp)
    of_pairs = _UNKNOWN_PAIR_DOUBTS.take(counts, mode="clip") * ~known.contains(pairs)
    # A recogniser that misses a word often writes single kanji in its place.
    of_pairs *= 1 + (is_short[seconds - 1] | is_short[seconds])

    mentions = chains.count_within(_RADIUS)
    is_unknown = context.vectors.rows(chains.terms) == len(context.vectors.keys)
    of_words = (is_unknown & (mentions == 1))[chains.mention_of]
    of_words |= is_short[context.words] & (mentions <= 2)[chains.mention_of]
    within = seconds.searchsorted([candidates.starts + 1, candidates.ends])
    return range_sums(of_pairs, *within) + range_sums(of_words, *context.word_ranges)
