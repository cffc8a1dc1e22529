"""Running the examples that rules, named patterns, edits and lexicon classes carry, all in one batch."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from workbench.authoring.example_texts import read_dialogue, with_tree, without_brackets
from workbench.corpus.corpus import Corpus, Document
from workbench.pipeline.workspace import Workspace
from workbench.rules.fields import has_levels
from workbench.rules.firings import WON
from workbench.rules.needs import BUNSETSU_EDGES, PARSE, needs_of
from workbench.rules.patterns import MorphemePattern, Seq, walk
from workbench.rules.rule import Example, Rule
from workbench.rules.ruleset import RuleSet


@dataclass(frozen=True)
class ExampleMatch:
    """A winning match, with offsets in the text of its example."""

    start: int
    end: int
    output: str | None


@dataclass(frozen=True, eq=False)
class ExampleResult:
    """One example, and what its owner (a rule, named pattern, edit or lexicon class) matched in it."""

    owner: str
    rules: Sequence[Rule]
    example: Example
    document: Document
    matches: list[ExampleMatch]
    zero_width: bool = False
    """Whether the owner takes no morpheme, so that a mark only says where it holds."""

    @property
    def missed_spans(self) -> list[tuple[int, int]]:
        """Return the marked spans on which the owner did not fire."""
        return [
            span
            for span in self.example.spans
            if not any(self._is_at(match, *span) for match in self.matches)
        ]

    @property
    def relevant(self) -> list[ExampleMatch]:
        """Return the matches that the example is about: those at its marks, or all if it has none."""
        spans = self.example.spans
        if self.example.kind == "counter-example" and not self.zero_width:
            return [
                match
                for match in self.matches
                if not spans or any(a < match.end and match.start < b for a, b in spans)
            ]
        return [
            match for match in self.matches if not spans or any(self._is_at(match, *span) for span in spans)
        ]

    @property
    def fired(self) -> bool:
        """Return whether the owner fired as marked, and wrote the expected paraphrase."""
        wanted = self.example.output
        wrote = any(wanted is None or match.output == wanted for match in self.relevant)
        return wrote and (self.example.kind == "counter-example" or not self.missed_spans)

    @property
    def holds(self) -> bool:
        """Return whether the owner fired on an example, or did not on a counter-example or known gap."""
        return self.fired == (self.example.kind == "example")

    def _is_at(self, match: ExampleMatch, start: int, end: int) -> bool:
        return match.start == start and (self.zero_width or match.end == end)


def run_examples(ruleset: RuleSet, workspace: Workspace) -> list[ExampleResult]:
    """Run every example of a rule set and of its corrections, each as a document of its own."""
    results = _run_examples(ruleset, workspace)
    if corrections := ruleset.corrections:
        bare = replace(corrections.ruleset, patterns={}, edits={}, classes=())
        for result in _run_examples(bare, workspace):
            if result.rules[0] in corrections.outputs:
                corrected = workspace.correct(result.document, ruleset)
                matches = [_with_morphemes(match, corrected, result.example) for match in result.matches]
                results.append(replace(result, matches=matches))
    return results


def _with_morphemes(match: ExampleMatch, corrected: Document, example: Example) -> ExampleMatch:
    """Give a correction's match its new morphemes as output. An example may abridge their tags."""
    morphemes = corrected.morphemes
    starts, _ = corrected.source_spans(morphemes.starts, morphemes.ends)
    indices = range(*starts.searchsorted([match.start, match.end]).tolist())
    made = [(morphemes.field("surf", index), morphemes.field("pos", index)) for index in indices]
    wanted = [word.partition("/") for word in (example.output or "").split()]
    fits = len(wanted) == len(made) and all(
        surface == word and (not levels or has_levels(tag, levels))
        for (surface, tag), (word, _, levels) in zip(made, wanted, strict=True)
    )
    return replace(match, output=example.output if fits else " ".join(map("/".join, made)))


def _run_examples(ruleset: RuleSet, workspace: Workspace) -> list[ExampleResult]:
    fragments = [rule for rule in (*ruleset.patterns.values(), *ruleset.edits.values()) if rule.examples]
    originals = {as_standalone_rule(rule): rule for rule in fragments}
    ruleset = replace(ruleset, rules=(*ruleset.rules, *originals))
    entries: dict[tuple[str, str], list[Rule]] = {}
    for rule in ruleset.rules:
        entries.setdefault((rule.label, rule.category), []).append(rule)
    zero_width = {rule for rule, original in originals.items() if original.pattern.zero_width}
    cases = [(rule.name, [rule], example) for rule in ruleset.rules for example in rule.examples] + [
        (
            f"{lexicon_class.label}/{lexicon_class.name}",
            entries.get((lexicon_class.label, lexicon_class.name), []),
            example,
        )
        for lexicon_class in ruleset.classes
        for example in lexicon_class.examples
    ]
    examples, corpus = read_examples([(rules, example) for _, rules, example in cases], ruleset, workspace)
    found = workspace.annotate(corpus, ruleset).documents if corpus is not None else []
    return [
        ExampleResult(
            name,
            rules,
            example,
            document,
            _winning_matches(rules, document),
            not zero_width.isdisjoint(rules),
        )
        for (name, rules, _), example, document in zip(cases, examples, found, strict=True)
    ]


def read_examples(
    cases: Sequence[tuple[Sequence[Rule], Example]], ruleset: RuleSet, workspace: Workspace
) -> tuple[list[Example], Corpus | None]:
    """Return the examples without their notation, and an analysed corpus with a document for each.

    Brackets give dependencies only to rules that need them, and are text to all others.
    """
    read = cache(partial(read_dialogue, options=workspace.reading()))  # many rules share an example
    examples, documents, trees = [], [], []
    for rules, example in cases:
        is_plain = not any(rule.pattern.discourse_tests or rule.pattern.uses or rule.edits for rule in rules)
        used = () if is_plain or not re.search("[:：[［]", example.text) else ruleset.only(rules).rules
        needs = {need for rule in used for part in (rule, *rule.edits) for need in needs_of(part.pattern)}
        example, tree = without_brackets(example) if PARSE in needs else (example, [])
        examples.append(example)
        documents.append(read(example.text, expects_labels=bool(needs - {PARSE, BUNSETSU_EDGES})))
        trees.append(tree)
    if not documents:
        return [], None
    corpus = workspace.tag(Corpus.concatenate(documents))
    if any(trees):
        pairs = zip(corpus.documents, trees, strict=True)
        corpus = Corpus.concatenate(
            [with_tree(document, tree) if tree else document for document, tree in pairs]
        )
    return examples, workspace.correct(corpus, ruleset)


def examples_affected_by(file: str, ruleset: RuleSet) -> RuleSet:
    """Return a smaller rule set that has all the examples that an edit of `file` could break."""

    def depends_on_file(rule: Rule) -> bool:
        owners = (rule, *rule.edits)
        places = [owner.place for owner in owners] + [
            node.place for node in walk(*(owner.pattern for owner in owners))
        ]
        return not labels.isdisjoint(rule.uses) or any(place and place.file == file for place in places)

    if ruleset.corrections and any(rule.place.file == file for rule in ruleset.corrections.ruleset.rules):
        return ruleset
    labels: set[str] = set()
    while more := {
        rule.label for rule in ruleset.rules if rule.label not in labels and depends_on_file(rule)
    }:
        labels |= more
    patterns, edits = (
        {name: rule for name, rule in definitions.items() if rule.examples and depends_on_file(rule)}
        for definitions in (ruleset.patterns, ruleset.edits)
    )
    fragments = [*patterns.values(), *edits.values()]
    needed = ruleset.only([*(rule for rule in ruleset.rules if rule.label in labels), *fragments])
    return replace(
        needed,
        rules=tuple(rule for rule in needed.rules if rule not in fragments),
        classes=tuple(category for category in ruleset.classes if category.label in labels),
        patterns=patterns,
        edits=edits,
    )


def as_standalone_rule(definition: Rule) -> Rule:
    """Return a named pattern or an edit as a rule with a label of its own, so that it can fire.

    One that takes no morpheme fires on the morpheme after the place where it holds.
    """
    pattern = (
        Seq((definition.pattern, MorphemePattern())) if definition.pattern.zero_width else definition.pattern
    )
    return replace(definition, label=f"({definition.place})", pattern=pattern)


def _winning_matches(rules: Sequence[Rule], document: Document) -> list[ExampleMatch]:
    firings = document.firings
    all_rules, wanted = firings.ruleset.rules, set(rules)
    is_wanted = np.array([all_rules[number] in wanted for number in firings.rules.tolist()], bool)
    numbers = np.flatnonzero(is_wanted & (firings.lost_to == WON))
    starts, ends = document.source_spans(*firings.characters(numbers))
    return list(map(ExampleMatch, starts.tolist(), ends.tolist(), map(firings.output, numbers.tolist())))
