"""The entry point of `coverage`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.authoring.coverage.arms import Arm, unreached_arms
from workbench.authoring.coverage.usage import CoverageCounts, RuleUsage, count_firings, ranked, rule_usage
from workbench.pipeline.runner import Runner

if TYPE_CHECKING:
    from workbench.authoring.drafting.report import Draft


@dataclass(frozen=True)
class Coverage:
    """What the rules do on a corpus, and what they lack."""

    sizes: Counter[str]
    """The corpus's texts, sentences, morphemes and phrases; its `segmented` texts, gaps and boundaries."""
    rules: list[RuleUsage]
    unreached_arms: list[Arm]
    proposals: Draft | None
    """Lexicon entries for the heads and tails that go with labelled boundaries."""


def measure_coverage(
    runner: Runner, names: Sequence[str] = (), sort: str = "hits", whole: bool = True
) -> Coverage:
    """Return what each rule and entry does on a runner's files, which should be read with `join_articles`.

    `names` keeps only some rules, entries, classes or labels, and then no cues are proposed. `sort` is hits,
    wins, lost, time, opens, closes, phrase or file. `whole=False` skips unreached arms and proposals.
    """
    ruleset = runner.workspace.ruleset
    named = {rule for name in names for rule in ruleset.named(name)}
    counts = CoverageCounts()
    for batch in runner.values(count_firings):
        counts.add(batch)
    sizes = counts.sizes
    usages = [usage for usage in rule_usage(counts, ruleset) if not named or usage.rule in named]
    return Coverage(
        sizes,
        ranked(usages, sort, sizes),
        unreached_arms(runner.workspace, named) if whole else [],
        propose_cues(runner) if whole and sizes["boundaries"] and not named else None,
    )


def propose_cues(runner: Runner) -> Draft | None:
    """Return a lexicon drafted from the labelled boundaries of a runner's files, if they have any."""
    from workbench.authoring.drafting.items import boundary_items
    from workbench.authoring.drafting.report import draft_rules

    items = boundary_items(runner, by_edge=True)
    return draft_rules(runner.workspace, items, lexicon=True) if items else None
