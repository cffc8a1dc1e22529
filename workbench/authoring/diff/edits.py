"""Which rules differ between two states of a workspace, by what they mean and not how they are written."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields

from workbench.errors import Location
from workbench.rules.patterns import MorphemePattern, Pattern, PatternRef, walk
from workbench.rules.rule import Copy, Insert, Rule
from workbench.rules.ruleset import RuleSet

_STRUCTURE = ("place", "item", "items")  # the fields of a node that are not its own settings
_NTH = re.compile(r"#\d+$")  # entries that differ only in context are numbered in the order of their lines


@dataclass(frozen=True, eq=False)
class RuleEdit:
    """A rule or entry that was added, removed, edited or reordered."""

    old: Rule | None
    new: Rule | None
    reworded: bool = True
    reordered: bool = False
    """Whether it has passed another rule of its label, which changes who wins their ties."""
    through: tuple[str, ...] = ()
    """The named patterns, edits and inflected forms that it uses and that changed."""

    @property
    def kind(self) -> str:
        if self.old and self.new:
            return "edited" if self.reworded else "reordered"
        return "added" if self.new else "removed"

    @property
    def rule(self) -> Rule:
        rule = self.new or self.old
        assert rule
        return rule

    @property
    def name(self) -> str:
        return self.rule.name

    @property
    def place(self) -> Location:
        return self.rule.place

    @property
    def keeps_rank(self) -> bool:
        """Whether a match that both versions make has the same effect on its rivals and on later layers."""
        return not self.reordered and _rank(self.old or self.rule) == _rank(self.rule)


def compare_rules(old: RuleSet, new: RuleSet) -> tuple[list[RuleEdit], dict[Rule, Rule]]:
    """Return the edits by file and line, and the new version of each old rule that has one."""
    meanings = Meanings()
    # The two loadings share the rules whose text is the same. Only a paraphrase depends on more than that.
    shared = {rule for rule in {*old.rules} & {*new.rules} if rule.out is None}
    keys = (
        {
            rule: rule if rule in shared else (_name(rule), _rank(rule), meanings.rule(rule, ruleset))
            for rule in ruleset.rules
        }
        for ruleset in (old, new)
    )
    same = _paired(*keys)
    removed = [rule for rule in old.rules if rule not in same]
    added = _without(new.rules, same)
    edited = _paired(*({rule: _name(rule) for rule in rules} for rules in (removed, added)))
    successors = same | edited
    moved = set(_overtaking(old, new, successors))
    edits = [
        *(
            RuleEdit(
                before, after, before in edited, before in moved, tuple(meanings.through(after, old, new))
            )
            for before, after in successors.items()
            if before in edited or before in moved
        ),
        *(RuleEdit(rule, None) for rule in removed if rule not in edited),
        *(RuleEdit(None, rule) for rule in _without(added, edited)),
    ]
    return sorted(edits, key=lambda edit: edit.place), successors


class Meanings:
    """A number for each distinct meaning, so that a named pattern is read once however often it is used."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._patterns: dict[Pattern, int] = {}

    def rule(self, rule: Rule, ruleset: RuleSet) -> Hashable:
        """Return a value that is equal for rules that match and write the same."""
        out = tuple(self._piece(piece, ruleset) for piece in rule.out or ())
        return self._pattern(rule.pattern), out, rule.min_morphemes, rule.min_chars

    def through(self, rule: Rule, old: RuleSet, new: RuleSet) -> Iterator[str]:
        """Yield the named patterns, edits and inflected forms that a new rule uses and that changed."""
        used = {node.name: node for node in walk(rule.pattern) if isinstance(node, PatternRef)}
        for name, node in used.items():
            if name in old.patterns and self._pattern(old.patterns[name].pattern) != self._pattern(node):
                yield name
        for name, edit in {edit.name: edit for edit in rule.edits}.items():
            if name in old.edits and self.rule(old.edits[name], old) != self.rule(edit, new):
                yield name
        forms = {piece.form for piece in rule.out or () if isinstance(piece, Copy) and piece.form}
        yield from (form for form in sorted(forms) if self.form(form, old) != self.form(form, new))

    def _piece(self, piece: Insert | Copy, ruleset: RuleSet) -> Hashable:
        if isinstance(piece, Insert):
            return piece
        edits = tuple(self.rule(edit, ruleset) for edit in piece.edits)
        return piece.variable, piece.key, edits, piece.form and self.form(piece.form, ruleset)

    def form(self, name: str, ruleset: RuleSet) -> Hashable:
        """Return a value that is equal for inflected forms with the same rows."""
        rows = ruleset.inflections.get(name, ())
        return tuple((self._pattern(row.when), row.ending, row.becomes) for row in rows)

    def _pattern(self, node: Pattern) -> int:
        if isinstance(node, PatternRef):
            return self._pattern(node.item)
        if node not in self._patterns:
            meaning: Hashable
            if isinstance(node, MorphemePattern):
                meaning = frozenset(node.tests), frozenset(node.variables)
            else:
                settings = tuple(
                    getattr(node, field.name) for field in fields(node) if field.name not in _STRUCTURE
                )
                meaning = type(node).__name__, settings, tuple(map(self._pattern, node.children))
            self._patterns[node] = self._numbers.setdefault(meaning, len(self._numbers))
        return self._patterns[node]


def _rank(rule: Rule) -> Hashable:
    return rule.label, rule.category, rule.priority, rule.out is None


def _name(rule: Rule) -> str:
    return _NTH.sub("", rule.name) if rule.entry else rule.name


def _paired(old: Mapping[Rule, Hashable], new: Mapping[Rule, Hashable]) -> dict[Rule, Rule]:
    """Pair the rules that have equal keys, one to one and in order."""
    waiting = defaultdict(list)
    for rule in reversed(list(new)):
        waiting[new[rule]].append(rule)
    return {rule: twins.pop() for rule, key in old.items() if (twins := waiting.get(key))}


def _without(rules: Sequence[Rule], pairs: dict[Rule, Rule]) -> list[Rule]:
    taken = set(pairs.values())
    return [rule for rule in rules if rule not in taken]


def _overtaking(old: RuleSet, new: RuleSet, successors: dict[Rule, Rule]) -> Iterator[Rule]:
    """Yield the fewest old rules without which each label's rules keep their order."""
    numbers = {rule: number for number, rule in enumerate(new.rules)}
    for label, members in old.labels.items():
        rules = map(old.rules.__getitem__, members)
        surviving = [rule for rule in rules if rule in successors and successors[rule].label == label]
        steady = _longest_increasing([numbers[successors[rule]] for rule in surviving])
        yield from (rule for rule in surviving if numbers[successors[rule]] not in steady)


def _longest_increasing(numbers: list[int]) -> set[int]:
    tails: list[int] = []
    before: dict[int, int | None] = {}
    for number in numbers:
        length = bisect_left(tails, number)
        before[number] = tails[length - 1] if length else None
        tails[length : length + 1] = [number]
    increasing = set()
    last = tails[-1] if tails else None
    while last is not None:
        increasing.add(last)
        last = before[last]
    return increasing
