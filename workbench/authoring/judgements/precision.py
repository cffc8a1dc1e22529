"""The precision of rules and lexicon entries on judged items, and their recall where whole texts are."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.arrays import expand_ranges
from workbench.authoring.judgements.columns import JudgedItem, Judgements, is_no, is_rest
from workbench.authoring.statistics import Interval, wilson_interval
from workbench.errors import WorkbenchError, input_error, result_or_error
from workbench.pipeline.workspace import PACKAGED, Workspace
from workbench.rules.rule import Rule
from workbench.tasks.labels.classes import class_key

BEST_FOR_EACH_CLASS = 3
"""How many classes of rules are scored for each judged class, where nothing tells which rules are meant."""


@dataclass(frozen=True)
class RuleScore:
    """How often some rules are right. An item counts once, however often they fire on it."""

    name: str
    kind: str
    """`total`, `class`, `rule` or `entry`, or `wording` for the hits that have the same text."""
    place: str | None
    """The file and line of a rule or entry."""
    target: str
    """The judged class that counts as right."""
    hits: int
    right: int
    precision: float | None
    precision_interval: Interval | None
    recall: float | None
    """The share of the target's items that are hit. A sheet of hits can't tell it."""
    recall_interval: Interval | None
    classes: dict[str, int]
    """How the hits were judged."""


@dataclass(frozen=True)
class FalseHitOrMiss(JudgedItem):
    """A `false hit`, or a `miss`: an item of the target class on which none of its rules fires."""

    kind: str
    judged: str
    rules: list[str]


@dataclass(frozen=True)
class RuleScores:
    """The rules scored on one column. Each total is followed by its classes, and each class by its rules."""

    label: str
    unit: str
    """What was judged: `hit` or `row`."""
    items: int
    unjudged: int
    classes: dict[str, int]
    rules: list[RuleScore]
    errors: list[FalseHitOrMiss]
    notes: list[str]


class _Match(NamedTuple):
    """A firing on an item. Without a rule, it is the item itself, as a search for a pattern found it."""

    item: int
    span: tuple[int, int]
    rule: Rule | None

    @property
    def group(self) -> str:
        """The label and class of the rule."""
        rule = self.rule
        return "" if rule is None else "/".join(dict.fromkeys(filter(None, [rule.label, rule.category])))


def score_rules(
    workspace: Workspace,
    judgements: Judgements,
    label: str,
    names: Sequence[str] = (),
    positive: str | None = None,
) -> RuleScores:
    """Score the rules, as they are now, on the column `label`.

    `names` are rules, entries, classes or labels. By default they are those that a sheet was searched for;
    for a table, those named like the column and those in files that the user added, or else the best ones.
    `positive` is the class that counts as right; see `_Scorer.target` for the default.
    """
    scorer = _Scorer(judgements, judgements.columns[label], positive)
    sheet, notes = judgements.sheet, list[str]()
    chosen = {rule for name in names for rule in workspace.ruleset.named(name)}
    chosen = chosen or _default_rules(workspace, judgements, label, notes)
    matches = _matches(workspace, judgements, chosen, exact=bool(sheet and not names))
    matches = [match for match in matches if scorer.classes[match.item]]
    if sheet and not chosen:
        spans = enumerate(zip(judgements.starts.tolist(), judgements.ends.tolist(), strict=True))
        matches += [_Match(item, span, None) for item, span in spans if scorer.classes[item]]
    by_group = _grouped(matches, [match.group for match in matches])
    if sheet and not chosen:
        by_target = {scorer.target(by_group[""]): by_group}
    else:
        by_target = defaultdict(dict)
        for group, members in by_group.items():
            by_target[scorer.target(members)][group] = members
    if not (sheet or chosen):
        by_target = {target: scorer.best(target, groups) for target, groups in by_target.items()}
        notes.append("These are the rules that best fit each class. Name the ones to score with --rule.")
    rules, errors = list[RuleScore](), list[FalseHitOrMiss]()
    for target in sorted(by_target, key=lambda target: -scorer.counts[target]):
        rules += scorer.scores(target, by_target[target])
        members = [match for group in by_target[target].values() for match in group]
        errors += scorer.false_hits(target, members)
    # A sheet's hit that some rule still finds is no miss, whichever class that rule is for.
    found = {target: {m.item for ms in groups.values() for m in ms} for target, groups in by_target.items()}
    hit = {match.item for match in matches}
    for target in found or filter(None, [scorer.fixed_target]):
        errors += scorer.misses(target, hit if sheet else found.get(target, set()))
    if sheet and (lost := scorer.counts.total() - len(hit)):
        notes.append(f"The rules as they are now don't fire on {lost:,} of the judged hits.")
    elif not matches:
        notes.append("The rules fire on none of the judged rows.")
    notes += _cautions(judgements, scorer)
    judged, unit = scorer.counts.total(), "hit" if sheet else "row"
    errors.sort(key=lambda error: (error.kind, error.row))
    classes = dict(scorer.counts.most_common())
    return RuleScores(label, unit, judged, len(scorer.classes) - judged, classes, rules, errors, notes)


class _Scorer:
    """Scores matches against one column of judgements."""

    def __init__(self, judgements: Judgements, classes: list[str | None], positive: str | None) -> None:
        self.judgements, self.classes = judgements, classes
        self.counts = Counter(filter(None, classes))
        self.by_key = {class_key(name): name for name in self.counts}
        if positive and class_key(positive) not in self.by_key:
            remedy = f"The classes are {', '.join(self.counts)}."
            raise input_error(f"no row is judged {positive}", remedy, judgements.name)
        self.fixed_target = self.by_key[class_key(positive)] if positive else judgements.yes

    def target(self, matches: Sequence[_Match]) -> str:
        """Return the class that a class of rules is meant to find.

        That is yes where judgements are yes or no, else the class that has the rules' name, else the
        one on which they have the highest F1, apart from any that means "other".
        """
        rule = matches[0].rule
        keys = map(class_key, [matches[0].group, rule.category, rule.label] if rule else [])
        named = next((self.by_key[key] for key in keys if key in self.by_key), None)
        hits = self._judged(matches)
        fittest = max(self.counts, key=lambda name: (not is_rest(name), self._f1(hits, name)))
        return self.fixed_target or named or fittest

    def best(self, target: str, groups: dict[str, list[_Match]]) -> dict[str, list[_Match]]:
        """Return the classes of rules that find a target better than a guess does, with the highest F1."""
        judged = {group: self._judged(matches) for group, matches in groups.items()}
        share = self.counts[target] / self.counts.total()
        better = [
            group for group, hits in judged.items() if wilson_interval(hits[target], hits.total())[0] > share
        ]
        ranked = sorted(better or judged, key=lambda group: -self._f1(judged[group], target))
        return {group: groups[group] for group in ranked[:BEST_FOR_EACH_CLASS]}

    def scores(self, target: str, groups: dict[str, list[_Match]]) -> Iterable[RuleScore]:
        """Yield the score of all the groups together, and then that of each with its rules."""
        yield self._score("all", "total", target, [match for group in groups.values() for match in group])
        for group, matches in sorted(groups.items(), key=lambda item: (bool(item[0]), -len(item[1]))):
            body = self.judgements.corpus.body
            names = [match.rule.name if match.rule else body[slice(*match.span)] for match in matches]
            by_rule = _grouped(matches, names)
            if group:
                yield self._score(group, "class", target, matches)
            for name, members in sorted(by_rule.items(), key=lambda item: -len(item[1])):
                rule = members[0].rule
                kind = "wording" if rule is None else "rule" if rule.entry is None else "entry"
                yield self._score(name, kind, target, members, rule.place.file_and_line if rule else None)

    def false_hits(self, target: str, matches: Sequence[_Match]) -> Iterable[FalseHitOrMiss]:
        """Yield an error for each item of another class that is hit."""
        wrong = [match for match in matches if self.classes[match.item] != target]
        for members in _grouped(wrong, [str(match.item) for match in wrong]).values():
            item, span, _ = members[0]
            rules = list(dict.fromkeys(match.rule.name for match in members if match.rule))
            place = vars(self.judgements.item(item, None if self.judgements.sheet else span))
            yield FalseHitOrMiss(**place, kind="false hit", judged=self.classes[item] or "", rules=rules)

    def misses(self, target: str, found: set[int]) -> Iterable[FalseHitOrMiss]:
        """Yield an error for each item of the target class that is not among those `found`."""
        for item, name in enumerate(self.classes):
            if name == target and item not in found:
                yield FalseHitOrMiss(**vars(self.judgements.item(item)), kind="miss", judged=name, rules=[])

    def _f1(self, hits: Counter[str], target: str) -> float:
        return 2 * hits[target] / (hits.total() + self.counts[target])

    def _judged(self, matches: Iterable[_Match]) -> Counter[str]:
        return Counter(self.classes[item] or "" for item in sorted({match.item for match in matches}))

    def _score(
        self, name: str, kind: str, target: str, matches: Sequence[_Match], place: str | None = None
    ) -> RuleScore:
        judged = self._judged(matches)
        hits, right = judged.total(), judged[target]
        recall = _proportion(right, 0 if self.judgements.sheet else self.counts[target])
        classes = dict(judged.most_common())
        return RuleScore(name, kind, place, target, hits, right, *_proportion(right, hits), *recall, classes)


def _proportion(part: int, whole: int) -> tuple[float | None, Interval | None]:
    return (part / whole, wilson_interval(part, whole)) if whole else (None, None)


def _grouped(matches: Sequence[_Match], keys: Sequence[str]) -> dict[str, list[_Match]]:
    groups = defaultdict(list)
    for key, match in zip(keys, matches, strict=True):
        groups[key].append(match)
    return groups


def _default_rules(workspace: Workspace, judgements: Judgements, label: str, notes: list[str]) -> set[Rule]:
    """Return the rules that the judgements are about, or none if nothing tells."""
    ruleset = workspace.ruleset
    if not (sheet := judgements.sheet):
        added = {file for file in workspace.sources if not (PACKAGED / file).exists()}
        shown = [rule for rule in ruleset.rules if rule.label not in ruleset.quiet]
        key = class_key(label)
        named = {rule for rule in shown if key in map(class_key, (rule.name, rule.label, rule.category))}
        return named or {rule for rule in shown if rule.place.file in added}
    names = [name for query in sheet.queries for name in query.get("names", ())]
    if not sheet.queries and (column := sheet.table.find("rule")) is not None:
        names = sheet.table.cells(column)
    rules: set[Rule] = set()
    for name in dict.fromkeys(filter(None, map(str, names))):
        if isinstance(named_rules := result_or_error(ruleset.named, name), WorkbenchError):
            notes.append(f"The sheet has hits of {name}, which this workspace lacks.")
        else:
            rules.update(named_rules)
    return rules


def _matches(workspace: Workspace, judgements: Judgements, chosen: set[Rule], exact: bool) -> list[_Match]:
    """Return the winning firings of the chosen rules, or of all, that overlap an item or have its span."""
    firings = workspace.annotate(judgements.corpus).firings
    rules, quiet = firings.ruleset.rules, firings.ruleset.quiet
    winners = firings.winners_of(chosen or {rule for rule in rules if rule.label not in quiet})
    starts, ends = firings.characters(winners)
    first = np.searchsorted(np.maximum.accumulate(judgements.ends), starts, "right")
    items, owners = expand_ranges(first, np.maximum(np.searchsorted(judgements.starts, ends), first))
    starts, ends = starts[owners], ends[owners]
    fits = judgements.ends[items] > starts
    if exact:
        fits = (judgements.starts[items] == starts) & (judgements.ends[items] == ends)
    rows = np.column_stack([items, starts, ends, firings.rules[winners[owners]]])[fits].tolist()
    return [_Match(item, (start, end), rules[rule]) for item, start, end, rule in rows]


def _cautions(judgements: Judgements, scorer: _Scorer) -> Iterable[str]:
    """Yield what a reader of the figures must know about how the items were drawn and judged."""
    if judgements.sheet and judgements.sheet.evenly:
        yield (
            f"The sample was drawn evenly by {judgements.sheet.evenly}, "
            "so a total is not the precision on all the hits."
        )
    if judgements.sheet and not scorer.fixed_target and len(scorer.counts) > 1:
        yield "Each class of rules is scored on the judged class that fits it. Choose one with --positive."
    if len(scorer.counts) == 1 and None in scorer.classes:
        yield "Every judgement is the same, and an empty cell counts as not judged. If it means no, write ×."
    if judgements.yes and (others := [n for n in scorer.counts if n != judgements.yes and not is_no(n)]):
        yield f"Only {scorer.fixed_target} counts as right, and so {', '.join(others)} as wrong."
