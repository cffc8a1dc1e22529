"""Narrows a trace to one rule file, some rules or some sentences."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import compress
from pathlib import Path

import numpy as np

from workbench.arrays import Ints
from workbench.corpus.corpus import CORRECTIONS, Corpus, Document
from workbench.errors import input_error
from workbench.pipeline.workspace import PACKAGED, Workspace
from workbench.rules.loading import read_source
from workbench.rules.needs import describe_need, rules_not_run
from workbench.rules.ruleset import RuleSet


@dataclass(frozen=True)
class TraceFilter:
    """Which rules a trace runs, and which firings and sentences it shows."""

    rule_file: tuple[str, str] | None = None
    """The name and text of a file whose rules run alone, on the workspace's classes and patterns."""
    names: tuple[str, ...] = ()
    """Rules, entries, classes or labels."""
    sentence_numbers: tuple[int, ...] = ()
    """Counted from 1 in each document."""
    show_quiet: bool = False
    """Whether the building blocks and light features are shown without being named."""
    list_quiet: bool = False
    """Whether they are listed as in JSON: all but those that rewrite, whose outputs are only drafts."""

    def with_rule_file(self, path: Path | None, workspace: Workspace) -> TraceFilter:
        """Return the filter narrowed to the rules in the file at `path`, if one is given."""
        if path is None:
            return self
        is_inside = path.resolve().is_relative_to(workspace.folder)
        name = path.resolve().relative_to(workspace.folder).as_posix() if is_inside else str(path)
        return replace(self, rule_file=(name, read_source(path, name)))

    def ruleset(self, workspace: Workspace) -> RuleSet:
        """Return the rules to run, or raise an error if one of `names` is unknown."""
        ruleset = _ruleset_of_file(workspace, self.rule_file) if self.rule_file else workspace.ruleset
        ruleset = ruleset.stage_of(*self.names)
        for name in self.names:
            ruleset.named(name)
        return ruleset

    def needed_rules(self, workspace: Workspace) -> RuleSet:
        """Return only the labels that have a firing to show, with the layers that they use."""
        return _needed_rules(self, self.ruleset(workspace))

    def sentences(self, corpus: Corpus) -> list[int]:
        """Return the indices of the sentences that have the requested numbers in their documents."""
        longest = int(np.diff(corpus.document_bounds).max())
        if missing := [number for number in self.sentence_numbers if not 1 <= number <= longest]:
            remedy = f"The {'longest document' if len(corpus.info) > 1 else 'text'} has {longest}."
            raise input_error(f"there is no sentence {missing[0]}", remedy, file_address(corpus))
        return np.flatnonzero(np.isin(corpus.positions + 1, self.sentence_numbers)).tolist()

    def select(self, corpus: Corpus) -> tuple[Ints, list[int]]:
        """Return the indices of the firings to show, and of the sentences to show them on."""
        firings = corpus.firings
        shown = np.flatnonzero(np.array(self.wanted(firings.ruleset), bool)[firings.rules])
        if self.sentence_numbers:
            sentences = self.sentences(corpus)
            return shown[np.isin(firings.sentences[shown], sentences)], sentences
        if (self.names or self.rule_file) and len(corpus) > 1:
            corrected = (
                corpus.sentence_at(corpus.spans(CORRECTIONS).starts).tolist() if self.rule_file else []
            )
            return shown, sorted({*firings.sentences[shown].tolist(), *corrected})
        return shown, list(range(len(corpus)))

    def not_run(self, corpus: Corpus) -> list[str]:
        """Return a note for each thing that a file lacks, with the rules that were therefore not run.

        Shipped rules are named only if they were asked for.
        """
        ruleset, notes = corpus.firings.ruleset, []
        rules = list(compress(ruleset.rules, self.wanted(ruleset))) if ruleset.discourse_labels else []
        if not (self.names or self.rule_file or self.show_quiet):
            rules = [rule for rule in rules if rule.short_name not in _shipped_words(rule.place.file)]
        for need, skipped in rules_not_run(rules, corpus, ruleset).items():
            what, remedy = describe_need(need)
            names = ", ".join(dict.fromkeys(rule.short_name for rule in skipped))
            notes.append(f"Rules not run on text without {what}: {names}. {remedy}")
        return notes

    def wanted(self, ruleset: RuleSet) -> list[bool]:
        """Return whether each rule's firings are shown."""
        named = {rule for name in self.names for rule in ruleset.named(name)}
        hidden = frozenset() if self.show_quiet or self.rule_file else ruleset.quiet
        return [
            (rule in named if named else rule.label not in hidden or (self.list_quiet and rule.out is None))
            and (not self.rule_file or rule.place.file == self.rule_file[0])
            for rule in ruleset.rules
        ]


def file_address(corpus: Corpus) -> str:
    """Return the name of a corpus's one file, or the address of its document if it has only one."""
    return corpus.documents[0].address if len(corpus.info) == 1 else corpus.info[0].source.name


def only_document(corpus: Corpus) -> Document:
    """Return a file's one document, or refuse a question about one place in a file that holds several."""
    first, count = corpus.documents[0], len(corpus.info)
    if count > 1:
        message = f"the file holds {count:,} documents, and each numbers its sentences and phrases from 1"
        raise input_error(message, f"Name one, as in {first.address}.", first.file)
    return first


@cache
def _shipped_words(file: str) -> frozenset[str]:
    """Return the words of a shipped file, among which are the names of its rules."""
    path = PACKAGED / file
    return frozenset(path.read_text("utf-8").split() if path.is_file() else ())


@lru_cache(maxsize=2)
def _needed_rules(trace_filter: TraceFilter, ruleset: RuleSet) -> RuleSet:
    labels = {rule.label for rule in compress(ruleset.rules, trace_filter.wanted(ruleset))}
    return ruleset.only(rule for rule in ruleset.rules if rule.label in labels)


@lru_cache(maxsize=2)
def _ruleset_of_file(workspace: Workspace, file: tuple[str, str]) -> RuleSet:
    name, source = file
    ruleset = workspace.parse({**workspace.sources, name: source}, overriding=name)
    return ruleset.only(rule for rule in ruleset.rules if rule.place.file == name)
