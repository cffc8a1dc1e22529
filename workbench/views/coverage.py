"""Coverage: a table of rules, what never fires, what no example reaches, and a lexicon to paste."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from workbench.authoring.coverage.arms import Arm
from workbench.authoring.coverage.report import Coverage
from workbench.authoring.coverage.usage import RuleUsage
from workbench.rules.needs import BUNSETSU_EDGES, describe_need, needs_of
from workbench.rules.rule import Rule
from workbench.views.console import Screen, clipped
from workbench.views.grid import grid_lines, percent
from workbench.views.lines import Line, counted, justified, wrapped


def coverage_record(coverage: Coverage) -> dict[str, Any]:
    """Return the report as JSON gives it."""
    arms = [
        {
            "rule": arm.owner,
            "file": arm.place.file,
            "line": arm.place.line,
            "column": arm.place.column,
            "arm": arm.number,
            "of": arm.of,
        }
        for arm in coverage.unreached_arms
    ]
    rules = list(map(usage_record, coverage.rules))
    proposals = []
    if coverage.proposals:
        from workbench.views.drafts import proposal_records

        proposals = proposal_records(coverage.proposals)
    return {**coverage.sizes, "rules": rules, "unreached_arms": arms, "proposals": proposals}


def usage_record(usage: RuleUsage) -> dict[str, Any]:
    """Return a rule's name, place and figures."""
    rule = usage.rule
    figures = {name: value for name, value in vars(usage).items() if name != "rule"}
    names = {"rule": rule.name, "label": rule.label, "class": rule.category}
    return {
        **names,
        "file": rule.place.file,
        "line": rule.place.line,
        **figures,
        "seconds": round(usage.seconds, 6),
    }


def usage_table(usages: Sequence[RuleUsage]) -> tuple[list[str], list[list[object]]]:
    """Return the header and rows of a sheet of the rules' figures."""
    records = [usage_record(usage) | {"lost_to": " ".join(usage.lost_to)} for usage in usages]
    return list(records[0]) if records else [], [list(record.values()) for record in records]


def coverage_lines(coverage: Coverage, limit: int | None, screen: Screen) -> Iterator[Line]:
    """Yield the whole report, with each list cut to about `limit` rows."""
    yield from _usage_lines(coverage.rules, coverage.sizes, limit, screen)
    yield from _dead_lines(
        sorted(coverage.rules, key=lambda usage: usage.rule.place), coverage.sizes["sentences"], limit, screen
    )
    yield from _arm_lines(coverage.unreached_arms, limit, screen)
    if coverage.proposals and coverage.proposals.rules:
        from workbench.views.drafts import lexicon_text

        yield from ([(line, "")] for line in ["", *lexicon_text(coverage.proposals).splitlines()])


def _usage_lines(
    usages: Sequence[RuleUsage], sizes: Mapping[str, int], limit: int | None, screen: Screen
) -> Iterator[Line]:
    size = ", ".join(counted(sizes[f"{noun}s"], noun) for noun in ("text", "sentence", "morpheme"))
    yield [(size, "bold")]
    gaps, phrases = sizes["gaps"] > 0, sizes["phrases"] > 0
    live = [usage for usage in usages if usage.hits]
    rows = [
        [
            f"{usage.rule.label}/{usage.rule.entry}" if usage.rule.entry else usage.rule.name,
            *(f"{count:,}" for count in (usage.hits, usage.wins, usage.hits - usage.wins)),
            f"{1000 * usage.seconds:,.1f}",
            *[
                percent(usage.at_boundaries, usage.at_gaps),
                percent(usage.before_boundaries, usage.before_gaps),
            ]
            * gaps,
            *[percent(usage.on_phrases, usage.in_phrase_texts)] * phrases,
        ]
        for usage in live[:limit]
    ]
    if rows:
        yield []
        header = [
            "rule or entry",
            "hits",
            "wins",
            "lost",
            "ms",
            *["opens", "closes"] * gaps,
            *["phrase"] * phrases,
        ]
        yield from grid_lines(header, rows, 1, screen)
        yield from _more(len(live), limit)
    if rows and gaps:
        base = percent(sizes["boundaries"], sizes["gaps"])
        yield [(f"opens, closes: its sentences that open or close a segment ({base} of all do)", "dim")]
    if rows and phrases:
        yield [("phrase: its wins that fall on a labelled phrase", "dim")]
    conflicts = Counter(
        {(usage.rule.name, rival): times for usage in usages for rival, times in usage.lost_to.items()}
    )
    if conflicts:
        yield []
        rows = [[*pair, f"{times:,}"] for pair, times in conflicts.most_common(limit and max(limit // 4, 1))]
        yield from grid_lines(["Conflicts: this", "lost to", "times"], rows, 2, screen)
        yield from _more(len(conflicts), len(rows))


def _dead_lines(
    usages: Sequence[RuleUsage], sentences: int, limit: int | None, screen: Screen
) -> Iterator[Line]:
    not_run: dict[str, list[Rule]] = {}
    for usage in (usage for usage in usages if usage.not_run == sentences > 0):
        needs = (describe_need(need)[0] for need in needs_of(usage.rule.pattern) if need != BUNSETSU_EDGES)
        not_run.setdefault(f"Rules not run, as they need {' and '.join(needs)}", []).append(usage.rule)
    for title, rules in (
        *not_run.items(),
        (
            "Never matched",
            [usage.rule for usage in usages if not (usage.hits or usage.not_run == sentences > 0)],
        ),
        ("Matched but never won", [usage.rule for usage in usages if usage.hits and not usage.wins]),
    ):
        if rules:
            yield []
            yield [(f"{title}: {len(rules):,} of {len(usages):,}", "bold")]
        for file, group in groupby(rules, lambda rule: rule.place.file):
            names = [rule.entry or rule.name for rule in group]
            line = f"{len(names):5,} {file}: {' '.join(names)}"
            yield from [[(clipped(line, screen.width), "")]] if limit else wrapped([(line, "")], 0, screen)


def _arm_lines(arms: Sequence[Arm], limit: int | None, screen: Screen) -> Iterator[Line]:
    if arms:
        yield []
        yield [(f"Arms of :or that no example reaches: {len(arms):,}", "bold")]
    shown = arms[: limit and max(limit // 4, 1)]
    for arm in shown:
        yield from justified(
            [(f"  {arm.owner}, arm {arm.number} of {arm.of}", "")], [(str(arm.place), "dim")], screen
        )
        yield [(clipped(f"    {arm.line}", screen.width), "dim")]
    yield from _more(len(arms), len(shown))


def _more(total: int, shown: int | None) -> Iterator[Line]:
    if shown and total > shown:
        yield [(f"and {total - shown:,} more; --all shows them", "dim")]
