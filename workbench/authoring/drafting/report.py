"""The entry point of `draft`: name the induced patterns, give them examples, and measure them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, count, islice

import numpy as np

from workbench.arrays import Bools
from workbench.authoring.check.literals import lint_tags, lint_words
from workbench.authoring.check.shadowing import lint_shadowed
from workbench.authoring.drafting.induction import Induction
from workbench.authoring.drafting.items import (
    DraftItems,
    DraftTarget,
    boundary_items,
    column_items,
    marked_items,
)
from workbench.authoring.drafting.patterns import DraftPattern, merge_alternatives
from workbench.authoring.examples import run_examples
from workbench.authoring.judgements.columns import Judgements
from workbench.corpus.corpus import Corpus
from workbench.errors import Location, input_error
from workbench.pipeline.inputs import Input
from workbench.pipeline.runner import Runner
from workbench.pipeline.workspace import Workspace
from workbench.readers.decoding import decode
from workbench.readers.reading import TYPED
from workbench.rules.firings import Firings
from workbench.rules.loading import parse_pattern
from workbench.rules.matching.engine import run_rules
from workbench.rules.rule import Rule
from workbench.rules.syntax.definitions import read_example

MOST_PATTERNS = 8
"""For each class, before alternatives are merged. Marked spans get as many as they need."""
MOST_TENTATIVE = 3
"""For a class that has no significant pattern."""
_SHOWN, _TRIED = 3, 8  # examples of a rule
_SHORTEST = 200  # firings of a rule among which its examples are chosen
_CONTEXT = 40  # characters on each side of an example's span


@dataclass(frozen=True)
class DraftScore:
    """How many items some rules fire on, how many of those have the class, and how many have it in all."""

    fired: int
    correct: int
    positives: int


@dataclass(frozen=True)
class DraftedRule:
    """A rule or lexicon entry. `held_out` is None if too few items were labelled to hold any out."""

    name: str
    pattern: DraftPattern
    examples: list[str]
    counter_examples: list[str]
    held_out: DraftScore | None
    overall: DraftScore
    """The counts on all items, those that it was drafted from included."""


@dataclass(frozen=True)
class DraftedClass:
    """The rules for one class, and the held-out score of all of them together with the `existing` ones."""

    target: DraftTarget
    name: str
    rules: list[DraftedRule]
    existing: dict[str, DraftScore | None]
    """The classes, rules and entries of the workspace that already find some of it."""
    held_out: DraftScore | None
    is_tentative: bool
    """Whether no pattern was significant, so that the rules are only the best that there were."""


@dataclass(frozen=True)
class Draft:
    """Drafted rules or lexicon entries, which all have one label."""

    items: DraftItems
    label: str
    classes: list[DraftedClass]
    tried: dict[str, tuple[int, list[str]]] = field(default_factory=dict)
    """For each rule, how often it fires in the texts that it was tried on, and the first sentences."""

    @property
    def rules(self) -> list[DraftedRule]:
        """The rules of all the classes."""
        return [rule for drafted in self.classes for rule in drafted.rules]


def draft_from(
    runner: Runner,
    sentences: Sequence[str],
    label: str | None,
    only: str | None,
    name: str | None,
    lexicon: bool,
) -> Draft:
    """Draft from a table's column `label`, from labelled boundaries, or from lines with marked spans.

    `only` is the one class to draft for, and `name` the label that the rules get.
    """
    workspace, options, files = runner.workspace, runner.options, runner.files.names
    if label and (sentences or len(files) != 1):
        raise input_error("--label reads one table or sheet", "Name just that file.")
    if only and not label:
        raise input_error("--class is a class of a column", "Name the column with --label.")
    if label:
        judgements = Judgements.read(
            workspace, files[0], [label], workspace.reading(options.encoding, options.column)
        )
        items = column_items(workspace, judgements, label, only)
    elif not sentences and (boundaries := boundary_items(runner, lexicon)):
        items = boundaries
    else:
        texts = [(file.name, _plain_text(file, options.encoding)) for file in runner.inputs()]
        texts.append((TYPED, "\n".join(sentences)))
        lines = (
            (Location(file, n), line) for file, text in texts for n, line in enumerate(text.splitlines(), 1)
        )
        items = marked_items(workspace, lines, name or "marked")
    return draft_rules(workspace, replace(items, label=name or items.label), lexicon)


def draft_rules(workspace: Workspace, items: DraftItems, lexicon: bool) -> Draft:
    """Return rules for each target of the items. With `lexicon`, they test only wordings and contexts."""
    ruleset = workspace.ruleset
    known = ruleset.only(rule for rule in ruleset.rules if rule.entry) if lexicon else ruleset
    items = replace(items, corpus=workspace.annotate(items.corpus, known))
    induction = Induction(items, lexicon, ruleset)
    taken = {name for rule in ruleset.rules for name in (rule.name, rule.label, rule.category)}
    taken |= {*ruleset.patterns, *ruleset.edits, *chain(*((c.label, c.name) for c in ruleset.classes))}
    label = _new_name([items.label], taken)
    plans, patterns = [], dict[Rule, tuple[DraftTarget, DraftPattern]]()
    for target in items.targets:
        found, existing = induction.cover(
            target, len(items.starts) if items.unit == "span" else MOST_PATTERNS
        )
        if is_tentative := not (found or existing) and items.unit in ("row", "hit"):
            found, existing = induction.cover(target, MOST_TENTATIVE, tentative=True)
        category = (
            label if items.unit == "span" else _new_name([target.name, f"{label}-{target.name}"], taken)
        )
        plans.append((target, category, existing, is_tentative))
        for pattern in found if lexicon else merge_alternatives(found, items.is_exact):
            name = _new_name((f"{category}-{number}" for number in count(1)), taken)
            rule = replace(parse_pattern(str(pattern), ruleset, name), label=label, category=category)
            patterns[rule] = target, pattern
    rules, firings = _checked(workspace, items, {rule: target for rule, (target, _) in patterns.items()})
    held_out, how = items.split

    def score(target: DraftTarget, fired: Bools, among: Bools) -> DraftScore:
        masks = fired & (target.positive | target.negative), fired & target.positive, target.positive
        return DraftScore(*(int((mask & among).sum()) for mask in masks))

    classes = []
    for target, category, existing, is_tentative in plans:
        fired = {name: _fired(items, items.corpus.firings, known.named(name)) for name in existing}
        scores = {name: score(target, mask, held_out) if how else None for name, mask in fired.items()}
        drafted = []
        for rule, (examples, counter_examples) in rules.items():
            if rule.category == category:
                mask = fired[rule.name] = _fired(items, firings, [rule])
                figures = score(target, mask, held_out) if how else None, score(target, mask, mask | True)
                drafted.append(
                    DraftedRule(rule.name, patterns[rule][1], examples, counter_examples, *figures)
                )
        together = score(target, np.any([*fired.values()], axis=0), held_out) if how and fired else None
        classes.append(DraftedClass(target, category, drafted, scores, together, is_tentative))
    return Draft(items, label, classes)


def try_draft(draft: Draft, runner: Runner) -> Draft:
    """Return the draft with what its rules find in a runner's files."""
    tried = {rule.name: (0, list[str]()) for rule in draft.rules}
    patterns = {rule.name: str(rule.pattern) for rule in draft.rules}
    for batch in runner.values(partial(_find, patterns, draft.label)):
        for name, (hits, sentences) in batch.items():
            tried[name] = tried[name][0] + hits, (tried[name][1] + sentences)[:_SHOWN]
    return replace(draft, tried=tried)


def _find(
    patterns: dict[str, str], label: str, corpus: Corpus, workspace: Workspace
) -> list[dict[str, tuple[int, list[str]]]]:
    ruleset = workspace.ruleset
    rules = [replace(parse_pattern(text, ruleset, name), label=label) for name, text in patterns.items()]
    firings = run_rules(ruleset.only(rules), corpus)
    found = {rule.name: firings.winners_of([rule]) for rule in rules}
    return [{n: (len(f), [_marked(corpus, firings, i) for i in f[:_SHOWN]]) for n, f in found.items()}]


def _checked(
    workspace: Workspace, items: DraftItems, targets: dict[Rule, DraftTarget]
) -> tuple[dict[Rule, tuple[list[str], list[str]]], Firings]:
    """Return the rules that pass `check` with their examples and counter-examples, and their firings."""
    bare = replace(workspace.ruleset, classes=(), patterns={}, edits={})
    helpers = [replace(rule, examples=()) for rule in bare.only(targets).rules if rule not in targets]
    patterns = [rule.pattern for rule in targets]
    problems = [
        *lint_shadowed(replace(bare, rules=tuple(targets))),
        *lint_tags(patterns, sources := dict.fromkeys((rule.name for rule in targets), "")),
        *lint_words(patterns, sources, workspace.dictionaries),
    ]
    faulty = {problem.place.file for problem in problems if problem.place}
    rules = [rule for rule in targets if rule.name not in faulty]
    while True:  # a rule that has no example is dropped, which changes what the others lose to
        firings = run_rules(replace(bare, rules=(*helpers, *rules)), items.corpus)
        texts = {rule: list(_example_texts(items, firings, rule, targets[rule])) for rule in rules}
        tested = [
            replace(rule, examples=tuple(read_example(*text, None, rule.place) for text in texts[rule]))
            for rule in rules
        ]
        outcomes = run_examples(replace(bare, rules=(*helpers, *tested)), workspace)
        holds = (outcome.holds for outcome in outcomes)
        results = {}
        for rule in rules:
            held = [text for text in texts[rule] if next(holds)]
            examples, others = (
                [text for key, text in held if key == k] for k in ("examples", "counter-examples")
            )
            if examples:
                results[rule] = examples[:_SHOWN], others[: _SHOWN - 1]
        if len(results) == len(rules):
            return results, firings
        rules = list(results)


def _example_texts(
    items: DraftItems, firings: Firings, rule: Rule, target: DraftTarget
) -> Iterator[tuple[str, str]]:
    """Yield short examples in different wordings, then the counter-examples that look most like them."""
    corpus, training = items.corpus, np.append(~items.split.held_out, False)
    numbers, lengths = firings.winners_of([rule]), np.diff(corpus.bounds)
    located = items.locate(firings.starts[numbers], firings.ends[numbers])
    numbers = numbers[(np.append(target.positive, False) & training)[located]]
    numbers = numbers[np.argsort(lengths[firings.sentences[numbers]], kind="stable")][:_SHORTEST]
    wordings = [firings[number].text for number in numbers]
    ranks = sorted(range(len(numbers)), key=lambda n: wordings[:n].count(wordings[n]))
    texts = dict.fromkeys(_marked(corpus, firings, numbers[n]) for n in ranks)
    yield from (("examples", text) for text in islice(filter(None, texts), _TRIED))
    siblings = firings.ruleset.among(frozenset([(rule.label, rule.category)]))[firings.rules]
    others = np.setdiff1d(
        items.sentences[target.negative & training[:-1]],
        np.append(firings.sentences[siblings], items.sentences[target.positive]),
    )
    pieces = {text[n : n + size] for text in wordings[:20] for size in (1, 2, 3) for n in range(len(text))}
    sentences = dict.fromkeys(map(corpus.sentence, others[lengths[others] <= 2 * _CONTEXT][:2000]))
    plain = (text for text in sentences if text.isprintable() and not re.search("[【】]", text))
    nearest = sorted(plain, key=lambda text: len(text) / 10 - sum(len(p) for p in pieces if p in text))
    yield from (("counter-examples", text) for text in nearest[:_SHOWN])


def _marked(corpus: Corpus, firings: Firings, number: int) -> str:
    """Return a firing in 【】 with as much of its sentence as an example can hold. It may be none."""
    (start,), (end,) = firings.characters(np.array([number]))
    low, high = corpus.bounds[corpus.sentence_at(np.array([start]))[0] + np.arange(2)]
    text = (
        corpus.body[max(low, start - _CONTEXT) : start],
        corpus.body[start:end],
        corpus.body[end:high][:_CONTEXT],
    )
    left, span, right = (
        "".join(c if c.isprintable() or c == "\u3000" else "【" for c in part) for part in text
    )
    left, right = re.split("[【】]", left)[-1], re.split("[【】]", right)[0]
    return "" if re.search("[【】]", span) else f"{left}【{span}】{right}"


def _fired(items: DraftItems, firings: Firings, rules: Sequence[Rule]) -> Bools:
    numbers = firings.winners_of(rules)
    return np.isin(np.arange(len(items.starts)), items.locate(firings.starts[numbers], firings.ends[numbers]))


def _new_name(wishes: Iterable[str], taken: set[str]) -> str:
    """Take the first of some names that is free, as a symbol of the rule language, or else number it."""
    symbol = ""
    for wish in wishes:
        symbol = re.sub(r"[^\w○×△]+", "-", unicodedata.normalize("NFKC", wish)).strip("-")[:60] or "class"
        if symbol not in taken:
            taken.add(symbol)
            return symbol
    return _new_name((f"{symbol}-draft{number if number > 1 else ''}" for number in count(1)), taken)


def _plain_text(file: Input, encoding: str | None) -> str:
    if file.error:
        raise file.error
    if not (file.name == "-" or file.name.lower().endswith((".txt", ".md"))):
        remedy = "Name its column with --label, or put sentences with 【spans】 in a .txt file."
        raise input_error("this file has no labelled boundaries", remedy, file.name)
    return decode(file.data, file.name, encoding)
