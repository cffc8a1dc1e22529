"""The arms of :or that no example reaches. An answer is cached until a file it depends on is edited."""

from __future__ import annotations

import functools
import hashlib
import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from workbench.authoring.coverage.variants import Alternative, ArmTester
from workbench.errors import Location
from workbench.pipeline import cache
from workbench.pipeline.workspace import Workspace
from workbench.rules.patterns import Or, Pattern
from workbench.rules.rule import Example, Rule
from workbench.rules.ruleset import RuleSet

_RULES_AT_A_TIME = 25
"""An arm that one batch of rules reaches is not tested in the later ones."""
_Users = dict[Or, dict[Rule, str]]
"""For each `:or`, the definitions that use it, each with the key of its answers in the cache."""


@dataclass(frozen=True)
class Arm:
    """One alternative of an `:or`."""

    owner: str
    """The rule, named pattern, edit or lexicon class in which it is written."""
    place: Location
    number: int
    """From 1."""
    of: int
    line: str
    """Its line, from where it begins."""


def unreached_arms(workspace: Workspace, among: Collection[Rule] = ()) -> list[Arm]:
    """Return the arms that no example reaches, in all rules or those `among`.

    An arm of a named pattern or an edit may be reached by the examples of any rule that uses it.
    """
    ruleset = workspace.ruleset
    examples = _examples(ruleset)
    users = _users(ruleset, examples)
    wanted = [node for node, rules in users.items() if not among or any(rule in among for rule in rules)]
    arms = []
    for node, index in _unreached(workspace, examples, users, wanted):
        rules = list(users[node])
        place = node.items[index].place or node.place or rules[0].place
        line = ruleset.sources[place.file].split("\n")[place.line - 1][max(place.column - 1, 0) :]
        arms.append(Arm(_owner(place, rules), place, index + 1, len(node.items), line.strip()))
    return sorted(arms, key=lambda arm: (arm.place, arm.number))


def _unreached(
    workspace: Workspace, examples: dict[Rule, list[Example]], users: _Users, wanted: list[Or]
) -> list[Alternative]:
    """Return the node and index of each unreached arm among `wanted`. Only what the cache lacks is tested."""
    settings = ascii([workspace.edition.name, workspace.reading().words]).encode()
    path = cache.entry(b"arms", os.fsencode(workspace.folder), settings, workspace.dictionary)
    stored: dict[str, dict[str, bool]] = entry[0] if (entry := cache.read(path)) else {}
    answers = {key: dict(stored.get(key, {})) for rules in users.values() for key in rules.values()}
    doubtful = {
        (node, index)
        for node in wanted
        for index in range(len(node.items))
        if not any(answers[key].get(str(index)) for key in users[node].values())
    }
    untested: dict[Rule, list[Alternative]] = {}
    for node in wanted:
        for rule, key in users[node].items():
            indices = (index for index in range(len(node.items)) if str(index) not in answers[key])
            if examples[rule] and (arms := [(node, i) for i in indices if (node, i) in doubtful]):
                untested.setdefault(rule, []).extend(arms)
    if untested:
        tester, rules = ArmTester(workspace, {rule: examples[rule] for rule in untested}), list(untested)
        for first in range(0, len(rules), _RULES_AT_A_TIME):
            batch = rules[first : first + _RULES_AT_A_TIME]
            questions = {rule: doubtful.intersection(untested[rule]) for rule in batch}
            for rule, reached in tester.reached(questions).items():
                doubtful -= reached
                for node, index in questions[rule]:
                    answers[users[node][rule]][str(index)] = (node, index) in reached
        cache.write(path, {key: known for key, known in answers.items() if known})
    return [(node, index) for node in wanted for index in range(len(node.items)) if (node, index) in doubtful]


def _users(ruleset: RuleSet, examples: dict[Rule, list[Example]]) -> _Users:
    """Return the definitions that use each `:or`. A key changes with any file that could change a match."""
    texts = {file: _digest(text) for file, text in ruleset.sources.items()}

    @functools.cache
    def files_of(node: Pattern) -> frozenset[str]:
        return frozenset([node.place.file] if node.place else []).union(*map(files_of, node.children))

    @functools.cache
    def of_label(label: str) -> str:
        return of_rules(*(ruleset.rules[number] for number in ruleset.labels.get(label, ())))

    def of_rules(*rules: Rule) -> str:
        files = frozenset(rule.place.file for rule in rules).union(
            *(files_of(rule.pattern) for rule in rules)
        )
        return of_files(files, frozenset[str]().union(*(rule.pattern.uses for rule in rules)))

    @functools.cache
    def of_files(files: frozenset[str], labels: frozenset[str]) -> str:
        return _digest([[(file, texts[file]) for file in sorted(files)], [*map(of_label, sorted(labels))]])

    corrections = of_rules(*ruleset.corrections.outputs) if ruleset.corrections else ""
    users: _Users = {}
    for rule, cases in examples.items():
        if choices := rule.pattern.choices:
            key = _digest([rule.name, rule.place, of_rules(rule), corrections, [case.text for case in cases]])
            for number, node in enumerate(choices):
                users.setdefault(node, {})[rule] = f"{key}/{number}"
    return users


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:24]


def _examples(ruleset: RuleSet) -> dict[Rule, list[Example]]:
    """Return each definition's examples, with those of an entry's class and of an edit's users."""
    classes = {(category.label, category.name): category.examples for category in ruleset.classes}
    examples = {
        rule: list(rule.examples)
        for rule in (*ruleset.patterns.values(), *ruleset.edits.values(), *ruleset.rules)
    }
    for rule in ruleset.rules:
        examples[rule] += classes.get((rule.label, rule.category), ()) if rule.entry else ()
        for edit in rule.edits:
            examples[edit] += rule.examples
    return {rule: [case for case in cases if case.kind != "known-gap"] for rule, cases in examples.items()}


def _owner(place: Location, users: Sequence[Rule]) -> str:
    above = [rule for rule in users if rule.place.file == place.file and rule.place <= place]
    if not above:
        return users[0].label  # a context that a lexicon's entries share
    rule = max(above, key=lambda rule: rule.place)
    return f"{rule.label}/{rule.category}" if rule.entry else rule.name
