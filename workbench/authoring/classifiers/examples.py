"""Reading a label's examples from tables and sheets of hits, as a corpus with a layer of gold classes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from workbench.authoring.classifiers.store import LabelInfo
from workbench.authoring.label_columns import LabelColumns, NoLabelsError
from workbench.authoring.search.query import Query
from workbench.corpus.corpus import Corpus
from workbench.corpus.layers import Spans
from workbench.errors import input_error
from workbench.pipeline.corpora import corpus_files
from workbench.pipeline.inputs import split_address
from workbench.pipeline.workspace import Workspace
from workbench.readers.reading import ReadingOptions
from workbench.readers.tables.headers import SPEAKER, normalize
from workbench.readers.validation import TABLES
from workbench.rules.sentence_keys import sentence_column
from workbench.tasks.labels.classes import class_key, likely_typos, unify
from workbench.tasks.labels.items import HITS
from workbench.tasks.labels.task import GOLD_CLASSES

ROWS_QUERY = {"items": "rows"}
"""Stands in place of a search, in a sheet whose hits are whole rows or sentences."""
MOST_CLASSES = 100


@dataclass(frozen=True, eq=False)
class LabelExamples:
    """A corpus that is not yet analysed, whose gold spans have the `place` of their row as `file:line`."""

    info: LabelInfo
    corpus: Corpus
    files: list[str]
    """All that were read."""
    notes: list[str]

    @property
    def counts(self) -> dict[str, int]:
        """The number of items of each class, the most common first."""
        return dict(Counter(map(str, self.corpus.spans(GOLD_CLASSES).labels)).most_common())

    def require_learnable(self) -> None:
        """Raise an error unless there are at least two classes, and few enough to be classes at all."""
        counts, name, file = self.counts, self.info.name, self.files[0]
        if len(counts) < 2:
            remedy = "An empty cell is context, not a class: give the other items a label too."
            raise input_error(f"every label in {name} is {next(iter(counts))}", remedy, file)
        if len(counts) > MOST_CLASSES or max(counts.values()) < 2:
            remedy = f"Name a column of at most {MOST_CLASSES} classes, and label several items of each."
            raise input_error(
                f"{name} has {len(counts):,} classes for {sum(counts.values()):,} items", remedy, file
            )
        if len(np.unique(self.corpus.sentence_at(self.corpus.spans(GOLD_CLASSES).starts))) < 2:
            raise input_error(f"all the labels in {name} are in one sentence", "Label more items.", file)


def read_examples(
    workspace: Workspace,
    paths: Sequence[Path | str] | None,
    name: str,
    encoding: str | None = None,
    column: str | None = None,
    required: bool = True,
) -> LabelExamples:
    """Read the column `name` of some tables and sheets of hits, by default those in the workspace's corpora/.

    A table in a folder may lack the column; one that is named may not, if it is `required`.
    """
    paths = paths or [workspace.folder / "corpora"]
    named = {Path(path).as_posix() for path in paths}
    options = workspace.reading(encoding, column, whole_rows=True)
    sources, passed_over = list[LabelColumns](), list[str]()
    for file in corpus_files(paths).names:
        try:
            sources.append(_labelled_items(workspace, file, name, options))
        except NoLabelsError:
            if required and file in named:
                raise
            passed_over.append(file)
    notes, files = [note for file in sources for note in file.notes], list[str]()
    corpora, queries = list[Corpus](), list[set[Query]]()
    for source in sources:
        gold = Spans(source.starts, source.ends, source.columns[name], {"place": source.places})
        corpora.append(source.corpus.with_layers({GOLD_CLASSES: gold}))
        files += [source.name, *(source.sheet.files if source.sheet else ())]
        records = source.sheet.queries if source.sheet else ()
        queries.append({Query.from_record(record) for record in records if record != ROWS_QUERY})
    if passed_over:
        notes.append(f"Passed over {len(passed_over):,} without a column {name}, such as {passed_over[0]}.")
    if not any(source.rows for source in sources):
        remedy = (
            "Name a table (.csv, .tsv, .xlsx) with a column of that name, and a class in some of its cells."
        )
        raise NoLabelsError(
            *input_error(f"there are no labels in a column {name}", remedy, paths[0]).problems
        )
    if any(queries) and not all(queries):
        remedy = "Learn them under different names."
        raise input_error(
            f"{name} labels the hits of a search in one file, and whole rows in another", remedy
        )
    corpus = Corpus.concatenate(corpora)
    gold = corpus.spans(GOLD_CLASSES)
    gold = replace(gold, labels=unify(gold.labels))
    corpus = corpus.with_layers({GOLD_CLASSES: gold} | ({HITS: gold} if any(queries) else {}))
    notes += [
        f"{gold.columns['place'][gold.labels.index(typo)]}: {typo} may be a typo for {meant}. "
        "It counts as a class of its own."
        for typo, meant in likely_typos(gold.labels).items()
    ]
    searches = tuple(sorted(set().union(*queries), key=repr))
    hidden = {name, *_other_coders(corpus)}.union(*(source.roles for source in sources))
    hidden.update(SPEAKER for source in sources if SPEAKER in source.roles.values())
    info = LabelInfo(name, searches, column, tuple(sorted(hidden)), _context_speakers(corpus))
    return LabelExamples(info, corpus, files, notes)


def _labelled_items(workspace: Workspace, file: str, name: str, options: ReadingOptions) -> LabelColumns:
    """Return the items of a table or sheet that have a class, or refuse what no classifier could apply."""
    if not split_address(file)[0].lower().endswith(TABLES):
        raise NoLabelsError.of(file, name)
    items = LabelColumns.read(workspace, file, [name], options)
    if items.sheet and not items.sheet.queries:
        remedy = "Keep the column query that `workbench search` writes: it says what to classify."
        raise input_error("the sheet does not say which search it came from", remedy, file)
    if "document" in items.roles.values():
        remedy = "Give it another name, and name the column that tells documents apart `document`."
        raise input_error(f"a column named {name} divides the table into documents", remedy, file)
    return items.take([index for index, cell in enumerate(items.columns[name]) if class_key(cell or "")])


def _other_coders(corpus: Corpus) -> Iterator[str]:
    """Yield the columns that hold the same classes as the label, or that nearly tell its class."""
    gold = corpus.spans(GOLD_CLASSES)
    keys = {class_key(str(label)) for label in gold.labels}
    sentences = corpus.sentence_at(gold.starts).tolist()
    majority = Counter(gold.labels).most_common(1)[0][1]
    for name, cells in corpus.columns.items():
        filled = Counter(filter(None, cells))
        pairs = Counter(zip([cells[sentence] for sentence in sentences], gold.labels, strict=True))
        best = {cell: count for (cell, _), count in reversed(pairs.most_common())}
        predicts_class = (
            len(best) <= 2 * len(keys) and 2 * (len(gold) - sum(best.values())) < len(gold) - majority
        )
        has_same_classes = (
            2 * sum(count for cell, count in filled.items() if class_key(cell) in keys) > filled.total()
        )
        if name != SPEAKER and (predicts_class or has_same_classes):
            yield name


def _context_speakers(corpus: Corpus) -> tuple[str, ...]:
    """Return the speakers who say much in the labelled documents, and yet have no label."""
    speakers = np.array(sentence_column(corpus, SPEAKER), object)
    sentences = corpus.sentence_at(corpus.spans(GOLD_CLASSES).starts)
    heard = Counter(speakers[np.isin(corpus.document_of, corpus.document_of[sentences])])
    labelled, share = set(speakers[sentences]), len(sentences) / heard.total()
    return tuple(name for name, count in heard.items() if name and name not in labelled and count * share > 5)


def without_labels(corpus: Corpus, info: LabelInfo) -> Corpus:
    """Return the corpus without the columns that give a label away, so that no rule can test them."""
    name, hidden = normalize(info.name), set(map(normalize, info.hidden))
    columns = {
        column: cells
        for column, cells in corpus.columns.items()
        if normalize(column) not in hidden and (column == SPEAKER or not normalize(column).startswith(name))
    }
    return replace(corpus, columns=columns)
