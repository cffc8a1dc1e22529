"""What each rule and entry does on a corpus: its matches, its rivals, its time, and the labels it meets."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from workbench.arrays import Bools, Ints, distinct, expand_ranges
from workbench.authoring.statistics import log_likelihood
from workbench.corpus.corpus import Corpus
from workbench.corpus.outline import GOLD_PHRASES, labelled_gaps
from workbench.errors import input_error
from workbench.pipeline.workspace import Workspace
from workbench.rules.firings import WON, Firings
from workbench.rules.matching.engine import Seconds, run_rules
from workbench.rules.needs import runnable_sentences
from workbench.rules.rule import Rule
from workbench.rules.ruleset import RuleSet
from workbench.tasks.metrics import LEAST_DICE


@dataclass(frozen=True)
class RuleUsage:
    """How often one rule or entry matched and won, and where among the labels."""

    rule: Rule
    hits: int
    wins: int
    lost_to: dict[str, int]
    """The rivals that beat it, the most frequent first."""
    seconds: float
    """Entries that are matched together share their time equally."""
    at_gaps: int
    """Sentences that it wins in and that follow another, in texts with labelled boundaries."""
    at_boundaries: int
    """Those of them that open a segment."""
    before_gaps: int
    before_boundaries: int
    """The same for sentences that another follows, and that close a segment."""
    in_phrase_texts: int
    """Wins in texts with labelled phrases."""
    on_phrases: int
    not_run: int
    """Sentences on which it was not run, for lack of speakers, a parse or a column."""


@dataclass(frozen=True)
class CoverageCounts:
    """What is counted in a batch of files, to be added up over a corpus."""

    sizes: Counter[str] = field(default_factory=Counter)
    """Texts, sentences, morphemes and phrases; the texts with boundaries, their gaps and boundaries."""
    figures: Counter[tuple[str, int]] = field(default_factory=Counter)
    """By a figure of `RuleUsage` and a rule's number."""
    conflicts: Counter[tuple[int, int]] = field(default_factory=Counter)
    """By loser and winner."""
    seconds: Seconds = field(default_factory=dict)

    def add(self, other: CoverageCounts) -> None:
        """Add the counts of another batch to these."""
        self.sizes.update(other.sizes)
        self.figures.update(other.figures)
        self.conflicts.update(other.conflicts)
        self.seconds.update(
            {rules: self.seconds.get(rules, 0) + time for rules, time in other.seconds.items()}
        )


_FIGURES = (
    "hits",
    "wins",
    "at_gaps",
    "at_boundaries",
    "before_gaps",
    "before_boundaries",
    "in_phrase_texts",
    "on_phrases",
    "not_run",
)


def count_firings(corpus: Corpus, workspace: Workspace) -> list[CoverageCounts]:
    """Run all the rules on a corpus and count their firings. This is a job for the runner."""
    counts = CoverageCounts()
    firings = run_rules(workspace.ruleset, corpus, counts.seconds)
    rules, won = firings.rules, firings.lost_to == WON
    follows, opens = labelled_gaps(corpus)
    with_phrases, on_phrase = _phrases(corpus, firings)
    size = len(firings.ruleset.rules)
    labelled = won & np.logical_or(follows[:-1], follows[1:])[firings.sentences]
    sentences, winners = np.divmod(
        distinct(firings.sentences[labelled] * size + rules[labelled]), max(size, 1)
    )
    columns = (
        *(rules, rules[won]),
        *(winners[marks[sentences + after]] for after in (0, 1) for marks in (follows, opens)),
        *(rules[won & with_phrases], rules[won & on_phrase]),
    )
    for figure, column in zip(_FIGURES[:-1], columns, strict=True):
        counts.figures.update({(figure, number): times for number, times in _tally(column)})
    for number, rule in enumerate(firings.ruleset.rules):
        if rule.pattern.discourse_tests:
            counts.figures["not_run", number] = int(
                (~runnable_sentences(rule.pattern, corpus, firings.ruleset)).sum()
            )
    pairs = rules[~won] * size + rules[firings.lost_to[~won]]
    counts.conflicts.update({divmod(pair, size): times for pair, times in _tally(pairs)})
    counts.sizes.update(
        texts=len(corpus.info),
        sentences=len(follows) - 1,
        morphemes=len(corpus.morphemes),
        segmented=len(distinct(corpus.document_of[opens[:-1]])),
        gaps=int(follows.sum()),
        boundaries=int(opens.sum()),
        phrases=len(corpus.spans(GOLD_PHRASES)),
    )
    return [counts]


def rule_usage(counts: CoverageCounts, ruleset: RuleSet) -> list[RuleUsage]:
    """Return the figures of every rule and entry, by file and line."""
    seconds = {number: time / len(numbers) for numbers, time in counts.seconds.items() for number in numbers}
    rivals: dict[int, dict[str, int]] = {}
    for (loser, winner), times in counts.conflicts.most_common():
        rivals.setdefault(loser, {})[ruleset.rules[winner].name] = times
    return [
        RuleUsage(
            rule=rule,
            lost_to=rivals.get(number, {}),
            seconds=seconds.get(number, 0.0),
            **{figure: counts.figures[figure, number] for figure in _FIGURES},
        )
        for number, rule in enumerate(ruleset.rules)
    ]


def ranked(usages: Iterable[RuleUsage], order: str, sizes: Counter[str]) -> list[RuleUsage]:
    """Sort by a column. Rates go by log-likelihood, so that one hit in one doesn't come first."""

    def association(count: int, size: int) -> float:
        return log_likelihood(count, size, sizes["boundaries"] - count, sizes["gaps"] - size)

    keys: dict[str, Callable[[RuleUsage], float]] = {
        "hits": lambda usage: usage.hits,
        "wins": lambda usage: usage.wins,
        "lost": lambda usage: usage.hits - usage.wins,
        "time": lambda usage: usage.seconds,
        "opens": lambda usage: association(usage.at_boundaries, usage.at_gaps),
        "closes": lambda usage: association(usage.before_boundaries, usage.before_gaps),
        "phrase": lambda usage: usage.on_phrases,
        "file": lambda usage: 0,
    }
    if order not in keys:
        raise input_error(f"rules can't be sorted by {order}", f"Choose one of {', '.join(keys)}.")
    return sorted(usages, key=keys[order], reverse=True)


def _tally(column: Ints) -> Iterable[tuple[int, int]]:
    values, times = np.unique(column, return_counts=True)
    return zip(values.tolist(), times.tolist(), strict=True)


def _phrases(corpus: Corpus, firings: Firings) -> tuple[Bools, Bools]:
    """Tell which firings are in texts with labelled phrases, and which overlap one enough to count as it."""
    labelled = np.array([GOLD_PHRASES in info.gold_layers for info in corpus.info])
    phrases = corpus.spans(GOLD_PHRASES)
    sentences = corpus.sentence_at(phrases.starts)
    near, owners = expand_ranges(*(np.searchsorted(firings.sentences, sentences + step) for step in (0, 1)))
    starts, ends = firings.characters(near)
    lows, highs = phrases.starts[owners], phrases.ends[owners]
    shared = np.minimum(ends, highs) - np.maximum(starts, lows)
    on_phrase = np.zeros(len(firings), bool)
    on_phrase[near[2 * shared >= LEAST_DICE * (ends - starts + highs - lows)]] = True
    return labelled[corpus.document_of[firings.sentences]], on_phrase
