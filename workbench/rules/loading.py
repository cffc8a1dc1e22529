"""Loading rule files and lexicons into one rule set, with every error reported in one run."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from graphlib import CycleError
from pathlib import Path

from workbench.errors import Location, Problem, WorkbenchError, input_error
from workbench.readers.decoding import decode
from workbench.rules.matching.automaton import check_size
from workbench.rules.patterns import LabelRef, MorphemePattern, Pattern, Relation, Where, walk
from workbench.rules.rule import Rule
from workbench.rules.ruleset import Corrections, RuleSet
from workbench.rules.sentence_keys import is_gold_key
from workbench.rules.syntax.corrections import read_new_morphemes
from workbench.rules.syntax.definitions import DEFINITION_PARTS, check_heads, check_variables, read_definition
from workbench.rules.syntax.elements import read_sequence
from workbench.rules.syntax.forms import Form, RuleError, read_forms
from workbench.rules.syntax.ime_errors import find_ime_errors
from workbench.rules.syntax.lexicon import Lexicon, read_entries, read_lexicon
from workbench.rules.syntax.parse_cache import ParseCache
from workbench.rules.syntax.symbols import SymbolTable
from workbench.rules.syntax.yaml_forms import read_yaml

LARGEST_FILE = 8_000_000
SUFFIXES = {"rules": (".rules",), "lexicons": (".yaml", ".yml")}
"""The files that are loaded from each folder of a workspace."""


def source_files(folder: Path) -> dict[str, Path]:
    """Return a workspace's rule files and lexicons by relative name, without editors' hidden files."""
    paths = {
        path.relative_to(folder).as_posix(): path
        for name in SUFFIXES
        for path in sorted((folder / name).rglob("*"))
    }
    for name in paths:
        if name.lower().endswith(".txt") and is_source(name[:-4]):
            raise input_error("an editor has added .txt to this name", f"Rename it {name[:-4]}.", name)
    return {name: path for name, path in paths.items() if is_source(name) and path.is_file()}


def is_source(name: str) -> bool:
    """Return whether a file of this relative name in a workspace is loaded."""
    folder, file = name.partition("/")[0], name.rpartition("/")[2]
    return file.lower().endswith(SUFFIXES.get(folder, ())) and not file.startswith(".")


def is_lexicon(file: str) -> bool:
    """Return whether a file name is that of a lexicon."""
    return file.lower().endswith(SUFFIXES["lexicons"])


def read_source(path: Path, name: str) -> str:
    """Return the text of one rule file or lexicon. Errors call it `name`."""
    return source_text(source_bytes(path, name), name)


def source_bytes(path: Path, name: str) -> bytes:
    """Return a file's bytes, refusing one that is unreadable or too large."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise input_error(f"this file is over {LARGEST_FILE // 10**6} MB", "Split it.", name)
        return path.read_bytes()
    except OSError as error:
        remedy = "Check its name and permissions."
        raise input_error(f"the file can't be read: {error.strerror}", remedy, name) from None


def source_text(data: bytes, name: str) -> str:
    """Decode a file's bytes, with line feeds as line ends."""
    return re.sub(r"\r\n?", "\n", decode(data, name))


def parse_rules(
    sources: Mapping[str, str], overriding: str | None = None, parses: ParseCache | None = None
) -> RuleSet:
    """Return the rule set of some files, given as name and text, or raise a `WorkbenchError`.

    Definitions in the file named by `overriding` replace those of the same name in other files.
    """
    ruleset, problems = read_rules(sources, overriding, parses)
    if problems:
        raise WorkbenchError(*problems)
    return ruleset


def read_rules(
    sources: Mapping[str, str], overriding: str | None = None, parses: ParseCache | None = None
) -> tuple[RuleSet, list[Problem]]:
    """Like `parse_rules`, but return the errors with what could be read. Only run a set without errors."""
    symbols = SymbolTable(parses)
    lexicons: list[Lexicon] = []
    for file in sorted(sources, key=lambda file: file == overriding):
        if is_lexicon(file):
            lexicons += _declare_lexicon(sources[file], file, symbols)
        else:
            _declare_definitions(sources[file], file, symbols, file == overriding)
    rules_by_kind: dict[str, dict[str, Rule]] = {kind: {} for kind in DEFINITION_PARTS}
    for (kind, name), definition in symbols.definitions.items():
        rules_by_kind[kind][name] = symbols.rule(kind, definition.name)
    entries = [entry for lexicon in lexicons for entry in _entries(lexicon, symbols)]
    ruleset = RuleSet(
        tuple(sorted([*rules_by_kind["defrule"].values(), *_with_unique_names(entries)], key=_position)),
        tuple(category for lexicon in lexicons for category, _ in lexicon.classes),
        rules_by_kind["defpattern"],
        rules_by_kind["defedit"],
        symbols.inflections,
        {lexicon.label: lexicon.lists for lexicon in lexicons if lexicon.lists},
        frozenset(name.text for name in symbols.quiet),
        sources,
    )
    outputs = {
        rule: read_new_morphemes(symbols.definitions["defcorrection", name].parts.get("out"), symbols)
        for name, rule in rules_by_kind["defcorrection"].items()
    }
    if outputs:
        ruleset = replace(ruleset, corrections=Corrections(outputs, ruleset.only(outputs)))
    for rule in (*ruleset.rules, *ruleset.edits.values(), *outputs):
        try:
            check_size(rule.pattern, rule.place)
            _refuse_gold_keys(rule)
        except RuleError as error:
            symbols.report(error)
    return ruleset, with_excerpts([*symbols.problems, *_cycles(ruleset)], sources)


def parse_pattern(source: str, ruleset: RuleSet, name: str = "pattern") -> Rule:
    """Return a rule whose `:in` part is `source` (outer brackets optional), using the names of `ruleset`."""
    start = Location(name, 1, 1)
    symbols = SymbolTable.of(ruleset)
    forms, symbols.problems = read_forms(source, start)
    pattern: Pattern = MorphemePattern()
    try:
        if not symbols.problems:
            pattern = read_sequence(forms, start, symbols)
            check_variables(pattern, start)
            check_heads(pattern)
            check_size(pattern, start)
    except RuleError as error:
        symbols.report(error)
    if symbols.problems:
        raise WorkbenchError(*with_excerpts(symbols.problems, {name: source}))
    return Rule(name, f"({name})", name, pattern, start)  # no rule can name this label


def _refuse_gold_keys(rule: Rule) -> None:
    """Raise a `RuleError` if a rule tests a gold label. Its firings are features, and would give it away."""
    for node in rule.pattern.discourse_tests:
        if isinstance(node, Where) and is_gold_key(node.test.key):
            raise RuleError(
                node.place or rule.place,
                f"{rule.short_name} can't test {node.test.key}: it is a gold label, "
                "and would leak into training and evaluation",
                "Test it in a pattern for `workbench search`. If the column is no label, rename it.",
            )


def _declare_definitions(source: str, file: str, symbols: SymbolTable, overriding: bool) -> None:
    forms, problems = read_forms(source, Location(file, 1, 1), symbols.parse)
    symbols.problems += problems
    before = len(symbols.problems) - len(problems)
    for previous, form in zip([None, *forms], forms, strict=False):
        if previous and previous.kind != "list":
            continue  # the rest of a definition that closed too early
        if form.items and form.items[0][:2] == ("symbol", "quiet"):
            symbols.quiet += form.items[1:]
            continue
        if form.kind == "symbol" and form.text.startswith(("#", "//", "```")):
            remedy = "A comment starts with a semicolon."
            symbols.report(RuleError(form.place, f"{form.text[:3]} means nothing in a rule file", remedy))
            continue
        try:
            definition = read_definition(form, symbols)
        except RuleError as error:
            symbols.report(error)
            continue
        key = definition.kind, definition.name.text
        existing = symbols.definitions.get(key)
        if existing and (not overriding or existing.name.place.file == file):
            remedy = "Rename one of them."
            symbols.report(
                RuleError(
                    definition.name.place, f"{key[1]} is already defined at {existing.name.place}", remedy
                )
            )
            continue
        symbols.definitions[key] = definition
        if definition.kind == "defrule":
            symbols.declare(definition.label, definition.category)
    if len(symbols.problems) > before:
        symbols.unreadable += " ".join(re.findall(r"(?:def\w+|:label|:class)\s+(\S+)(?<!\))(?!\S)", source))


def _declare_lexicon(source: str, file: str, symbols: SymbolTable) -> Iterator[Lexicon]:
    try:
        trees = symbols.parses.parse(_parse_yaml, source, Location(file))
        if not trees:
            return
        for ime_error in trees[1:]:
            symbols.report(RuleError(ime_error.place, ime_error.text, ime_error.items[0].text))
        lexicon = symbols.reuse(("lexicon", file), trees, lambda: read_lexicon(trees[0], symbols))
    except RuleError as error:
        symbols.report(error)
        symbols.unreadable += file + source
        return
    for category, _ in lexicon.classes:
        symbols.declare(lexicon.label, category.name)
    for name, rows in lexicon.inflections:
        symbols.inflections.setdefault(name.text, []).extend(rows)
    yield lexicon


def _entries(lexicon: Lexicon, symbols: SymbolTable) -> list[Rule]:
    return symbols.reuse(("entries", lexicon.file), lexicon, lambda: list(read_entries(lexicon, symbols)))


def _parse_yaml(source: str, start: Location) -> tuple[Form, ...]:
    tree = read_yaml(source, start.file)
    return () if tree is None else (tree, *find_ime_errors(tree, source))


def _position(rule: Rule) -> tuple[str, int, int]:
    return rule.place.file, rule.place.line, rule.place.column


def _with_unique_names(entries: list[Rule]) -> Iterator[Rule]:
    """Number the entries that share a name, as those do that differ only in their context."""
    counts: dict[str, int] = {}
    for entry in entries:
        counts[entry.name] = count = counts.get(entry.name, 0) + 1
        yield entry if count == 1 else _numbered(entry, count)


@lru_cache(maxsize=1024)
def _numbered(entry: Rule, count: int) -> Rule:
    return replace(entry, name=f"{entry.name}#{count}")


def _cycles(ruleset: RuleSet) -> Iterator[Problem]:
    """Yield an error if labels use each other in a circle."""
    try:
        ruleset.layers  # noqa: B018
    except CycleError as error:
        cycle = error.args[1][::-1]
        rule = next(
            rule for rule in ruleset.rules if rule.label == cycle[0] and cycle[1] in rule.pattern.uses
        )
        use = next(
            node
            for node in walk(rule.pattern)
            if isinstance(node, LabelRef | Relation) and cycle[1] in node.uses
        )
        message = f"a label can use only earlier layers, but {' uses '.join(cycle)}"
        yield Problem(use.place, message, f"Give {rule.name} another :label, or share a defpattern instead.")


def with_excerpts(problems: list[Problem], sources: Mapping[str, str]) -> list[Problem]:
    """Return the problems sorted and without duplicates, each with its source line."""
    lines = {file: sources[file].split("\n") for file in {p.place.file for p in problems if p.place}}
    return [
        replace(problem, excerpt="".join(lines[place.file][place.line - 1 : place.line]))
        if (place := problem.place)
        else problem
        for problem in sorted(set(problems), key=lambda problem: (problem.place, problem.message))
    ]
