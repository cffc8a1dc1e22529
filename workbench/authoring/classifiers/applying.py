"""Applying a trained classifier to files: the class of each item, and the reasons for it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from workbench.authoring.classifiers.examples import without_labels
from workbench.authoring.classifiers.seen import seen_items
from workbench.authoring.classifiers.store import StoredClassifier
from workbench.authoring.label_columns import TableRows
from workbench.authoring.search.hits import Hits
from workbench.authoring.search.keys import HitSpans
from workbench.authoring.search.query import Query
from workbench.corpus.corpus import Corpus
from workbench.corpus.layers import Spans
from workbench.errors import WorkbenchError, result_or_error
from workbench.pipeline.hit_sheets import HitSheet
from workbench.pipeline.runner import Runner
from workbench.pipeline.tracing import TraceFilter
from workbench.pipeline.workspace import Workspace
from workbench.readers.tables.headers import SPEAKER
from workbench.rules.sentence_keys import sentence_column
from workbench.tasks.labels.blocks import needed_rules
from workbench.tasks.labels.classes import class_key
from workbench.tasks.labels.explanation import ItemDecision
from workbench.tasks.labels.items import HITS
from workbench.tasks.labels.task import CLASSIFIED, LabelTask

EFFORT = 1.5
"""The cost of classifying, as a multiple of the analysis's."""
_CONTEXT = 60  # characters on each side of an item that is to be judged


@dataclass(frozen=True)
class ClassifiedFile:
    """The items of one file in its order, in columns: those of a concordance, `class` and `probability`."""

    file: str
    items: Hits
    checksum: str = ""

    def records(self) -> list[dict[str, Any]]:
        """Return the items as JSON has them."""
        columns = self.items.columns
        names = ["start", "end", "text", "class", "probability", "sentence"]
        names += ["row"] * any(columns.get("row", ()))
        names += ["document"] * any(name != self.file for name in columns.get("document", ()))
        return [dict(zip(names, row, strict=True)) for row in self.items.rows(names)]


@dataclass(frozen=True)
class ClassifyFiles:
    """A job for the runner that gives a `ClassifiedFile` for each file."""

    stored: StoredClassifier
    for_judging: bool = False
    """Whether items get their context, their speaker, and a column `needs judging`."""

    def __call__(self, corpus: Corpus, workspace: Workspace) -> list[ClassifiedFile]:
        predicted = classify_items(self.stored, corpus, workspace)
        all_items, files = self._items(corpus, predicted, workspace), []
        edges = np.searchsorted(corpus.document_at(predicted.starts), corpus.file_bounds).tolist()
        for first, (low, high) in zip(corpus.file_bounds, pairwise(edges), strict=False):
            source, items = corpus.info[first].source, all_items[low:high]
            if any(items.columns["row"]):  # the documents of a table may interleave
                items = items.take(np.argsort(items.columns["start"], kind="stable").tolist())
                if not (self.stored.info.queries or self.for_judging):
                    items.columns["text"] = [source.text[a:b] for a, b in items.rows(["start", "end"])]
            files.append(ClassifiedFile(source.name, items, source.checksum if self.for_judging else ""))
        return files

    def of_sheet(self, sheet: HitSheet, workspace: Workspace) -> ClassifiedFile:
        """Return the class of each row of a sheet of hits, with offsets into the texts that it leads to."""
        corpus, order = workspace.analyse(sheet.corpus), np.lexsort([sheet.ends, sheet.starts])
        hits = Spans(sheet.starts[order], sheet.ends[order], [None] * len(order))
        predicted = classify_items(self.stored, corpus, workspace, hits)
        if not self.stored.info.queries:
            predicted = predicted.holding(hits.starts)
        items = self._items(corpus, replace(predicted, starts=hits.starts, ends=hits.ends), workspace)
        columns = items.take(np.argsort(order).tolist()).columns
        return ClassifiedFile(sheet.name, Hits(columns | {"row": sheet.table.lines}))

    def _items(self, corpus: Corpus, predicted: Spans, workspace: Workspace) -> Hits:
        spans = HitSpans(Query(layer=CLASSIFIED), corpus.with_layers({CLASSIFIED: predicted}), workspace)
        sentences = spans.sentences
        rows = [0] * len(sentences) if corpus.rows is None else corpus.rows[sentences].tolist()
        columns = {**spans.places(), "row": rows, "class": predicted.labels, **predicted.columns}
        if self.for_judging:
            info, cells = self.stored.info, sentence_column(corpus, self.stored.info.name)
            columns["left"], columns["right"] = spans.context(_CONTEXT)
            columns[SPEAKER] = spans.column(SPEAKER)
            is_seen = seen_items(self.stored, corpus, predicted).tolist()
            columns["needs judging"] = [
                not (seen or class_key(cells[sentence] or "") or speaker in info.context_speakers)
                for seen, sentence, speaker in zip(is_seen, sentences.tolist(), columns[SPEAKER], strict=True)
            ]
        return Hits(columns)


def explain_file(stored: StoredClassifier, file: Corpus, shown: TraceFilter) -> list[ItemDecision]:
    """Return the decisions on the items of an `annotated` file in order, or on those that are `shown`."""
    shown.sentences(file)  # refuses a number that the file lacks
    task = LabelTask(sentences=shown.sentence_numbers, everything=shown.show_quiet)
    decisions = (item for document in file.documents for item in task.explain(document, stored.models))
    return sorted(decisions, key=lambda item: item.start)


def runner_for(stored: StoredClassifier, runner: Runner) -> Runner:
    """Return a runner that reads by row, and from the classifier's column of text if the files have it."""
    options = replace(runner.options, whole_rows=not stored.info.queries)
    if stored.info.column and not options.column:
        as_trained = replace(options, column=stored.info.column)
        files = (file for file in runner.inputs() if not file.error)
        if not any(isinstance(result_or_error(TableRows.of, f, as_trained), WorkbenchError) for f in files):
            options = as_trained
    return runner.changed(options=options)


def annotated(
    stored: StoredClassifier, corpus: Corpus, workspace: Workspace, hits: Spans | None = None
) -> Corpus:
    """Return an analysed corpus with firings, and for a classifier of hits with `hits` or its queries'."""
    if stored.info.queries:
        if hits is None:
            found = [HitSpans(query, corpus, workspace) for query in stored.info.queries]
            edges = np.unique(np.concatenate([np.column_stack([h.starts, h.ends]) for h in found]), axis=0)
            hits = Spans(edges[:, 0], edges[:, 1], [None] * len(edges))
        corpus = corpus.with_layers({HITS: hits})
    return workspace.annotate(without_labels(corpus, stored.info), needed_rules(workspace.ruleset))


def classify_items(
    stored: StoredClassifier, corpus: Corpus, workspace: Workspace, hits: Spans | None = None
) -> Spans:
    """Return the items of an analysed corpus, with the class of each."""
    return LabelTask().predict(annotated(stored, corpus, workspace, hits), stored.models).spans(CLASSIFIED)
