"""The syntax tree of a pattern, which is the `:in` part of a rule.

Nodes compare by identity, so a named pattern is one node wherever it is used, and results for a node are
cheap to cache.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import add, or_

from workbench.arrays import Bools
from workbench.errors import Location

RELATIONS = ("next-sentence", "previous-sentence", "next-turn", "previous-turn", "head", "dependent")
BUNSETSU = "bunsetsu"
"""The label by which `:head` and `:dependent` go in a file that marks no bunsetsu itself."""

_NONE: frozenset[str] = frozenset()
_NO_VARIABLES: Counter[str] = Counter()


@dataclass(frozen=True, eq=False)
class Pattern:
    """A node of a pattern. `place` is where it was written."""

    place: Location | None = field(default=None, kw_only=True, repr=False)

    @property
    def children(self) -> tuple[Pattern, ...]:
        """The nodes directly inside this one."""
        return ()

    @cached_property
    def height(self) -> int:
        """How many levels of nodes this has."""
        return 1 + max((child.height for child in self.children), default=0)

    @cached_property
    def single_morpheme(self) -> bool:
        """Whether this always matches exactly one morpheme, and captures the same however it does."""
        match self:
            case Not() | LabelRef(inside=True):
                return True
            case PatternRef() | And():
                return all(child.single_morpheme for child in self.children)
            case Or():
                return all(item.single_morpheme and not item.captured for item in self.items)
        return False

    @cached_property
    def nullable(self) -> bool:
        """Whether this can match without consuming a morpheme."""
        match self:
            case Assertion() | Repeat(min_count=0):
                return True
            case LabelRef() | Not():
                return False
            case Or():
                return any(item.nullable for item in self.items)
        return all(child.nullable for child in self.children)

    @cached_property
    def zero_width(self) -> bool:
        """Whether this never consumes a morpheme."""
        if isinstance(self, Assertion):
            return True
        return self.nullable and all(child.zero_width for child in self.children)

    @cached_property
    def captured(self) -> frozenset[str]:
        """The variables that a match can bind."""
        if isinstance(self, MorphemePattern):
            return frozenset(variable for _, variable in self.variables)
        if isinstance(self, Lookaround | Not) or (isinstance(self, Relation) and self.negated):
            return frozenset()
        variables = [self.variable] if isinstance(self, Capture) else []
        return frozenset(variables).union(*(child.captured for child in self.children))

    @cached_property
    def variable_counts(self) -> Counter[str]:
        """The most times that each field variable occurs on one path through the pattern.

        A relation counts once for each of its variables, so that those which stand only there are its own.
        """
        if isinstance(self, Relation):
            return Counter(self.item.variable_counts.keys())
        if isinstance(self, MorphemePattern):
            return Counter(variable for _, variable in self.variables)
        counts = [child.variable_counts for child in self.children if child.variable_counts]
        return reduce(or_ if isinstance(self, Or) else add, counts) if counts else _NO_VARIABLES

    @cached_property
    def agreeing(self) -> list[str]:
        """The field variables that occur more than once, and so must have the same value each time."""
        return sorted(variable for variable, count in self.variable_counts.items() if count > 1)

    @cached_property
    def uses(self) -> frozenset[str]:
        """The labels that this tests for."""
        if isinstance(self, LabelRef):
            return frozenset(label for label, _ in self.names)
        implied = frozenset([BUNSETSU]) if isinstance(self, Relation) and self.between_bunsetsu else _NONE
        return implied.union(*[child.uses for child in self.children])

    @cached_property
    def literal_texts(self) -> frozenset[str]:
        """The texts of the `Literal`s in this."""
        if isinstance(self, Literal):
            return self.texts
        return _NONE.union(*[child.literal_texts for child in self.children])

    @cached_property
    def discourse_tests(self) -> tuple[Pattern, ...]:
        """The nodes, at any depth, that look beyond the morphemes of the sentence."""
        inner = [node for child in self.children for node in child.discourse_tests]
        return tuple(
            dict.fromkeys([self, *inner] if isinstance(self, Relation | Where | TurnStart) else inner)
        )

    @cached_property
    def choices(self) -> tuple[Or, ...]:
        """The `Or` nodes in this, at any depth."""
        inner = [node for child in self.children for node in child.choices]
        return tuple(dict.fromkeys([self, *inner] if isinstance(self, Or) else inner))

    @cached_property
    def partner_names(self) -> list[str]:
        """The relations in which a match can have a partner. An inner one is named as in `next-turn/head`."""
        if not self.discourse_tests or isinstance(self, Lookaround | Not):
            return []
        names = list(dict.fromkeys(name for child in self.children for name in child.partner_names))
        if isinstance(self, Relation):
            return [] if self.negated else [self.name, *(f"{self.name}/{name}" for name in names)]
        return names

    @cached_property
    def relations(self) -> list[Relation]:
        """The relations in this, at any depth."""
        return [node for node in self.discourse_tests if isinstance(node, Relation)]


@dataclass(frozen=True)
class FieldTest:
    """A field of a morpheme has one of `values`, or matches `regex`."""

    key: str
    values: frozenset[str] = frozenset()
    regex: str | None = None
    place: Location | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, eq=False)
class MorphemePattern(Pattern):
    """One morpheme that passes every test. `variables` are pairs of a key and a variable's name."""

    tests: tuple[FieldTest, ...] = ()
    variables: tuple[tuple[str, str], ...] = ()

    single_morpheme, nullable, uses, literal_texts, discourse_tests = True, False, _NONE, _NONE, ()


@dataclass(frozen=True, eq=False)
class Literal(Pattern):
    """`(:text ...)`: any of some normalised texts, beginning and ending on morpheme edges."""

    texts: frozenset[str]

    single_morpheme, nullable, captured, variable_counts, uses = False, False, _NONE, _NO_VARIABLES, _NONE
    discourse_tests = ()


@dataclass(frozen=True, eq=False)
class LabelRef(Pattern):
    """`(:label ...)` or `(:class ...)`: a span that won in an earlier layer. `inside` is one morpheme of it.

    Each name is a label and one of its classes, or None for all of them.
    """

    names: frozenset[tuple[str, str | None]]
    inside: bool = False


class Assertion(Pattern):
    """A node that holds at a position or doesn't, and consumes nothing."""


class TurnStart(Assertion):
    """`(:turn-start)`: the start of a turn's first sentence."""


@dataclass(frozen=True, eq=False)
class Where(Assertion):
    """`(:where KEY VALUE)`: a key of the sentence, such as its speaker, passes a test."""

    test: FieldTest


@dataclass(frozen=True, eq=False)
class InSentences(Assertion):
    """Holds throughout the sentences of a mask. It has no syntax: `coverage` switches arms off with it."""

    mask: Bools


@dataclass(frozen=True, eq=False)
class SentenceEdge(Assertion):
    """`(:start)` or `(:end)`: the start or the end of the sentence."""

    end: bool


@dataclass(frozen=True, eq=False)
class Compound(Pattern):
    """A node with several items."""

    items: tuple[Pattern, ...]

    @property
    def children(self) -> tuple[Pattern, ...]:
        return self.items


class Seq(Compound):
    """`(:seq ...)`: the items one after another."""


class Or(Compound):
    """`(:or ...)`: the first item that lets the whole pattern match."""


class And(Compound):
    """`(:and ...)`: a span that every item matches."""


@dataclass(frozen=True, eq=False)
class Wrapper(Pattern):
    """A node with one item."""

    item: Pattern

    @property
    def children(self) -> tuple[Pattern, ...]:
        return (self.item,)


class Not(Wrapper):
    """`(:not ...)`: one morpheme at which no match of the item begins."""


@dataclass(frozen=True, eq=False)
class PatternRef(Wrapper):
    """`(:use ...)`: a use of a named pattern."""

    name: str


@dataclass(frozen=True, eq=False)
class Repeat(Wrapper):
    """The item `min_count` to `max_count` times (None is no limit): as often as possible, unless `lazy`."""

    min_count: int
    max_count: int | None
    lazy: bool = False


@dataclass(frozen=True, eq=False)
class Capture(Wrapper):
    """`(:as ?x ...)`: the item, whose morphemes are bound to a variable."""

    variable: str


@dataclass(frozen=True, eq=False)
class Lookaround(Wrapper, Assertion):
    """`(:left ...)`, `(:right ...)` and their negatives: tests the neighbouring text, consuming none."""

    left: bool
    negated: bool = False


@dataclass(frozen=True, eq=False)
class Relation(Wrapper, Assertion):
    """One of `RELATIONS` or its negative: the item matches somewhere in a related sentence or bunsetsu."""

    name: str
    within: int = 1
    negated: bool = False

    @property
    def between_bunsetsu(self) -> bool:
        """Whether it follows dependencies, from the bunsetsu of the morpheme before it."""
        return self.name in ("head", "dependent")


def required_elements(node: Pattern) -> Iterator[Pattern]:
    """Yield the elements that take part in every match, without the groups around them."""
    if isinstance(node, Seq | And | PatternRef | Capture) or (isinstance(node, Repeat) and node.min_count):
        for child in node.children:
            yield from required_elements(child)
    else:
        yield node


def walk(*patterns: Pattern) -> Iterator[Pattern]:
    """Yield every distinct node of the patterns, parents first."""
    seen: set[Pattern] = set()
    stack = list(reversed(patterns))
    while stack:
        node = stack.pop()
        if node not in seen:
            seen.add(node)
            yield node
            stack += reversed(node.children)
