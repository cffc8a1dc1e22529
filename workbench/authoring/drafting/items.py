"""The labelled items that rules are drafted from: rows, judged hits, marked spans or boundaries."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple
from zlib import crc32

import numpy as np

from workbench.arrays import Bools, Ints
from workbench.authoring.judgements.columns import Judgements, is_rest
from workbench.corpus.corpus import Corpus
from workbench.corpus.outline import labelled_gaps
from workbench.errors import Location, Problem, WorkbenchError, input_error, suggestion
from workbench.pipeline.runner import Runner
from workbench.pipeline.workspace import Workspace
from workbench.readers.reading import read_string
from workbench.rules.syntax.definitions import read_example
from workbench.rules.syntax.forms import RuleError
from workbench.tasks.labels.classes import class_key

FEWEST_TO_HOLD_OUT = 40
"""Labelled rows, hits or sentences."""
MOST_DRAFTED_FROM = 30_000
"""Items beyond about so many are held out, which bounds the time and memory of the search."""
_STRETCHES = 20


@dataclass(frozen=True, eq=False)
class DraftTarget:
    """A class to draft rules for, with the items that have it and those that are known not to."""

    name: str
    description: str
    positive: Bools
    negative: Bools
    edge: Literal["head", "tail", ""] = ""
    """The edge of the sentence at which every pattern must stand, if any."""


class DraftSplit(NamedTuple):
    """Which items are held out, and how they were chosen. The description is empty if none are."""

    held_out: Bools
    description: str


@dataclass(frozen=True, eq=False)
class DraftItems:
    """Spans of an analysed corpus, in morphemes, and the classes that they have."""

    label: str
    unit: Literal["row", "sentence", "hit", "span"]
    """A match counts for the row or sentence that it is in, but only for the hit or span that it equals.
    The marked spans are followed by an item for each sentence, for all the other matches in it."""
    corpus: Corpus
    starts: Ints
    ends: Ints
    targets: list[DraftTarget]
    notes: Sequence[str] = ()
    files: Sequence[str] = ()
    """The texts that a sheet of hits leads back to."""

    @property
    def is_exact(self) -> bool:
        """Whether a match must equal an item, and not just lie within it."""
        return self.unit in ("hit", "span")

    @cached_property
    def sentences(self) -> Ints:
        """The sentence in which each item starts."""
        morphemes = self.corpus.morphemes
        sentences: Ints = morphemes.sentence_of[self.starts.clip(max=len(morphemes) - 1)]
        return sentences

    def locate(self, starts: Ints, ends: Ints) -> Ints:
        """Return the item that each match counts for, or -1."""
        if not self.is_exact:
            return np.searchsorted(self.starts, starts, "right") - 1
        count = len(self.starts) - len(self.corpus) * (self.unit == "span")
        numbers = {span: n for n, span in enumerate(zip(self.starts[:count], self.ends[:count], strict=True))}
        found = np.array([numbers.get(span, -1) for span in zip(starts, ends, strict=True)], np.intp)
        others = count + self.corpus.morphemes.sentence_of[starts] if self.unit == "span" else -1
        located: Ints = np.where(found < 0, others, found)
        return located

    @cached_property
    def labelled(self) -> Bools:
        """Whether each item is an example or a counter-example of any target."""
        labelled: Bools = np.any([target.positive | target.negative for target in self.targets], axis=0)
        return labelled

    @cached_property
    def split(self) -> DraftSplit:
        """The split that holds out about a quarter of the items."""
        labelled = self.labelled
        if (len(self.corpus) if self.unit == "span" else labelled.sum()) < FEWEST_TO_HOLD_OUT:
            return DraftSplit(np.zeros(len(labelled), bool), "")
        corpus, how = self.corpus, "by line" if self.unit == "span" else "by document"
        # A checksum shuffles the documents in the same way each time, and keeps copies of one together.
        edges = pairwise(corpus.document_offsets.tolist())
        checksums = np.array([crc32(corpus.body[a:b].encode(errors="replace")) for a, b in edges])
        groups = np.unique(checksums, return_inverse=True)[1][corpus.document_of[self.sentences]]
        if np.bincount(groups, labelled).max() > labelled.sum() * 2 / 3:
            ranks = np.searchsorted(self.sentences[labelled], self.sentences)
            stretches = ranks * _STRETCHES // labelled.sum()
            groups, how = (stretches % 4 == 2) * 1, "in stretches, as one document has most of the labels"
            if labelled.sum() <= MOST_DRAFTED_FROM:
                return DraftSplit(groups > 0, how)
            groups = stretches % 4 * _STRETCHES + stretches
        totals = np.cumsum(np.bincount(groups, labelled))
        last = np.abs(totals[totals < totals[-1]] - min(0.75 * totals[-1], MOST_DRAFTED_FROM)).argmin()
        return DraftSplit(groups > last, how)


def column_items(workspace: Workspace, judgements: Judgements, label: str, only: str | None) -> DraftItems:
    """Return the rows or hits of a labelled column, with a target for one class or for each."""
    column = judgements.columns[label]
    names = [name for name, _ in Counter(filter(None, column)).most_common()]
    if len(names) < 2:
        remedy = "Label some rows with another class too. An empty cell is not a counter-example."
        raise input_error(f"the column {label} has only the class {names[0]}", remedy, judgements.name)
    chosen = [name for name in names if (class_key(name) == class_key(only) if only else not is_rest(name))]
    if not chosen:
        remedy = f"{suggestion(only or '', names)} Give --class one of {', '.join(names[:20])}.".strip()
        raise input_error(f"the column {label} has no class {only or 'to find'}", remedy, judgements.name)
    classes, judged = np.array(column, object), np.array([name is not None for name in column])
    targets = [
        DraftTarget(name, f"{label} is {name}", classes == name, judged & (classes != name))
        for name in chosen
    ]
    corpus, sheet = workspace.analyse(judgements.corpus), judgements.sheet
    starts, ends = corpus.morphemes.covering(judgements.starts, judgements.ends)
    if sheet:
        return DraftItems(label, "hit", corpus, starts, ends, targets, judgements.notes, sheet.files)
    return DraftItems(label, "row", corpus, starts, ends, targets, judgements.notes)


def marked_items(workspace: Workspace, lines: Iterable[tuple[Location, str]], label: str) -> DraftItems:
    """Return the spans that 【 and 】 mark in some lines. All else in the lines is a counter-example."""
    try:
        examples = [read_example("examples", line, None, place) for place, line in lines if line.strip()]
    except RuleError as error:
        raise WorkbenchError(error.problem) from None
    if not any(example.spans for example in examples):
        remedy = (
            "Name a column with --label, mark spans with 【 and 】, or give texts with labelled boundaries."
        )
        raise input_error("there is nothing to draft from", remedy)
    options = replace(workspace.reading(), input_format="text")
    corpus = workspace.analyse(Corpus.concatenate([read_string(line.text, options) for line in examples]))
    morphemes, spans = corpus.morphemes, []
    starts, ends = (edges.tolist() for edges in corpus.source_spans(morphemes.starts, morphemes.ends))
    for example, (low, high) in zip(
        examples, pairwise(morphemes.bounds[corpus.document_bounds]), strict=True
    ):
        for start, end in example.spans:
            inside = [index for index in range(low, high) if starts[index] < end and start < ends[index]]
            words = [example.text[starts[index] : ends[index]] for index in inside]
            is_cut = not inside or starts[inside[0]] < start or ends[inside[-1]] > end
            if is_cut or len(set(morphemes.sentence_of[inside])) > 1:
                message = f"【{example.text[start:end]}】 is not a row of whole morphemes in one sentence"
                raise WorkbenchError(Problem(example.place, message, f"Move the marks: {'|'.join(words)}"))
            spans.append((inside[0], inside[-1] + 1))
    edges = np.array([*spans, *pairwise(morphemes.bounds)])
    marked = np.arange(len(edges)) < len(spans)
    target = DraftTarget(label, "a span is marked", marked, ~marked)
    return DraftItems(label, "span", corpus, edges[:, 0], edges[:, 1], [target])


def boundary_items(runner: Runner, by_edge: bool) -> DraftItems | None:
    """Return the sentences of the texts with labelled boundaries, or None if there are no such texts.

    The targets are `opening` and `closing` a segment, and with `by_edge` the head and the tail of each.
    """
    if not (parts := list(runner.values(_segmented_documents))):
        return None
    corpus = Corpus.concatenate(parts)
    follows, opens = labelled_gaps(corpus)
    edges: list[Literal["head", "tail", ""]] = ["head", "tail"] if by_edge else [""]
    targets = [
        DraftTarget(
            f"{name}-{edge}".strip("-"), f"a segment {verb}", opens[gap], (follows & ~opens)[gap], edge
        )
        for name, verb, gap in (("opening", "opens", slice(-1)), ("closing", "closes", slice(1, None)))
        for edge in edges
    ]
    bounds = corpus.morphemes.bounds
    return DraftItems("boundary", "sentence", corpus, bounds[:-1], bounds[1:], targets)


def _segmented_documents(corpus: Corpus, _: Workspace) -> list[Corpus]:
    documents = np.unique(corpus.document_of[labelled_gaps(corpus)[1][:-1]]).tolist()
    return [corpus.select(documents)] if documents else []
