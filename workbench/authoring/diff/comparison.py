"""Two states of a workspace side by side: their edits, and which labels and sentences those can reach."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from workbench.arrays import Bools, Ints
from workbench.authoring.diff.analysis import analysis_edits
from workbench.authoring.diff.edits import compare_rules
from workbench.authoring.diff.reach import Reach, longest, reaches_of
from workbench.corpus.corpus import Corpus
from workbench.pipeline.workspace import Workspace
from workbench.rules.matching.context import MatchContext
from workbench.rules.matching.prefilter import any_of, candidate_sentences
from workbench.rules.rule import Rule
from workbench.rules.ruleset import RuleSet

MOST_SCREENED = 300
"""With more edits than this, asking where each could match takes longer than matching them."""
MISSING = -1
"""In a column of indices, stands for no rule, edit or firing."""


class ComparisonSide:
    """One state. Its columns have a value for each rule, and a last one for `MISSING`."""

    def __init__(
        self,
        ruleset: RuleSet,
        edited: Sequence[Rule | None],
        labels: Mapping[str, int],
    ) -> None:
        edits = {rule: index for index, rule in enumerate(edited) if rule}
        self.ruleset = ruleset
        self.prefilter = any_of(edits)
        self.numbers = {rule: index for index, rule in enumerate(ruleset.rules)}
        self.edit_of = _column(edits.get(rule, MISSING) for rule in ruleset.rules)
        self.label_of = _column(labels[rule.label] for rule in ruleset.rules)
        self.reaches = reaches_of(ruleset)
        self.edited = list(edits)

    def rules_of(self, labels: Iterable[str]) -> list[Rule]:
        """Return the rules of some labels."""
        return [
            self.ruleset.rules[number] for label in labels for number in self.ruleset.labels.get(label, ())
        ]

    def reach_of(self, rules: Iterable[Rule]) -> Reach:
        """Return how far some rules can see."""
        return longest(self.reaches[rule] for rule in rules if rule in self.reaches)


class RuleComparison:
    """The edits between the rules of two workspaces, and the labels that each edit can change."""

    def __init__(self, old: Workspace, new: Workspace) -> None:
        self.old, self.new = old, new
        self.analysis_edits = analysis_edits(old, new)
        self.reanalysed = bool(self.analysis_edits)
        self.edits, successors = compare_rules(old.ruleset, new.ruleset)
        labels = {label: index for index, label in enumerate(old.ruleset.labels | new.ruleset.labels)}
        self.labels = labels
        """A number for each label of either state."""
        self._users = users = _users({*old.ruleset.rules, *new.ruleset.rules})
        reaches = [
            _reach([rule.label for rule in (edit.old, edit.new) if rule], users) for edit in self.edits
        ]
        reached = labels.keys() if self.reanalysed else set().union(*reaches)
        self.reaches: Bools = np.zeros((len(self.edits), len(labels)), bool)
        """Whether each edit can change each label."""
        for row, reach in zip(self.reaches, reaches, strict=True):
            row[[labels[label] for label in reach]] = True
        self.sides = (
            ComparisonSide(old.ruleset, [edit.old for edit in self.edits], labels),
            ComparisonSide(new.ruleset, [edit.new for edit in self.edits], labels),
        )
        self.label_reaches = {
            label: longest(side.reach_of(side.rules_of([label])) for side in self.sides) for label in reached
        }
        """How far each label that the edits can change sees, in either state."""
        self.reach = longest(self.label_reaches.values())
        """How far from an edited rule's match a firing can change."""
        self.observers = [
            (before, after)
            for before, after in successors.items()
            if any(self.label_reaches.get(before.label, ())) and before not in self.sides[0].edited
        ]
        """The rules of the labels that see other sentences, if they were not edited, in both states."""
        numbers = self.sides[1].numbers
        self.successor_of = _column(
            numbers[successors[rule]]
            if rule in successors and successors[rule].category == rule.category
            else MISSING
            for rule in old.ruleset.rules
        )
        """The new number of each old rule whose firings mean the same. The models weigh cues by class."""

    def with_dependents(self, labels: Iterable[str], reach: Reach) -> set[str]:
        """Return some labels, with all that depend on them and see no farther than `reach`."""
        dependents = _reach(list(labels), self._users)
        return {label for label in dependents if longest([reach, self.label_reaches[label]]) == reach}

    def candidates(self, corpus: Corpus) -> Ints:
        """Return the sentences in which the old or the new version of an edited rule might match."""
        if len(self.edits) > MOST_SCREENED:
            return np.arange(len(corpus))
        is_candidate = np.zeros(len(corpus), bool)
        for side in self.sides:
            is_candidate[candidate_sentences(side.prefilter, MatchContext(side.ruleset, corpus))] = True
        return np.flatnonzero(is_candidate)


def _column(values: Iterable[int]) -> Ints:
    return np.array([*values, MISSING], np.intp)


def _users(rules: Iterable[Rule]) -> dict[str, set[str]]:
    """Return the labels whose rules test for each label, in their patterns or in their edits."""
    users = defaultdict(set)
    for rule in rules:
        for used in rule.uses:
            users[used].add(rule.label)
    return users


def _reach(labels: list[str], users: Mapping[str, set[str]]) -> set[str]:
    reach = set()
    while labels:
        if (label := labels.pop()) not in reach:
            reach.add(label)
            labels += users.get(label, ())
    return reach
