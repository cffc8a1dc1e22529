"""The one reader of a user's own labels: some columns of a table, a sheet of hits or another corpus."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, product
from typing import Any, Self

import numpy as np

from workbench.arrays import Ints, bounds_of
from workbench.corpus.corpus import Corpus
from workbench.errors import WorkbenchError, input_error, suggestion
from workbench.pipeline.hit_sheets import HitSheet, read_hit_sheet
from workbench.pipeline.inputs import Input, load_input
from workbench.pipeline.workspace import Workspace
from workbench.readers.formats import format_of
from workbench.readers.input_file import InputFile
from workbench.readers.reading import TYPED, ReadingOptions
from workbench.readers.tables.cells import InputTable, read_tables
from workbench.readers.tables.columns import TableColumns
from workbench.readers.tables.documents import choose_sheets
from workbench.readers.tables.headers import find_roles, normalize, role_of
from workbench.readers.validation import TABLES
from workbench.tasks.labels.classes import class_key
from workbench.tasks.labels.items import Items


class NoLabelsError(WorkbenchError):
    """The file has no column for the label, or nothing in that."""

    @classmethod
    def of(cls, file: object, label: str, header: Iterable[str] = ()) -> NoLabelsError:
        """Return the error for a file that has only the columns in `header`."""
        names = list(dict.fromkeys(header))
        remedy = f"{suggestion(label, names)} Its columns are {', '.join(names)}.".lstrip()
        remedy = remedy if names else "Labels are read from a table (.csv, .tsv, .xlsx) with a header."
        return cls(*input_error(f"there is no column {label}", remedy, file).problems)


@dataclass(frozen=True, eq=False)
class LabelColumns:
    """The items of a file in text order, which are its hits, rows or sentences, and their cells by label."""

    name: str
    corpus: Corpus
    """The texts, which are not yet analysed."""
    starts: Ints
    ends: Ints
    """These two count characters of the corpus's body."""
    rows: list[int]
    """The line of the sheet or table, or the sentence's number in any other file."""
    places: list[str]
    """The same as `file:line`."""
    columns: dict[str, list[str | None]]
    sheet: HitSheet | None = None
    """The sheet that the items are the hits of."""
    notes: Sequence[str] = ()
    roles: Mapping[str, str] = field(default_factory=dict)
    """The labels' columns as a table spells them, each with any role that it has there, such as speaker."""

    @classmethod
    def read(cls, workspace: Workspace, name: str, labels: Sequence[str], options: ReadingOptions) -> Self:
        """Read the columns `labels` of a file. Raises `NoLabelsError` if it lacks one."""
        if sheet := read_hit_sheet(workspace, name, options.encoding):
            table, places = sheet.table, [f"{name}:{line}" for line in sheet.table.lines]
            columns = {label: _table_cells([table], label, name) for label in labels}
            hits = cls(
                name, sheet.corpus, sheet.starts, sheet.ends, table.lines, places, columns, sheet, sheet.notes
            )
            return hits.take(np.lexsort([sheet.ends, sheet.starts]).tolist())
        file = load_input(name)
        items = Items(Corpus.concatenate(file.read(options)))
        corpus, firsts, spans = items.corpus, items.row_bounds[:-1].tolist(), items.spans
        rows = [first + 1 for first in firsts] if corpus.rows is None else corpus.rows[firsts].tolist()
        unlabelled = cls(
            name, corpus, spans.starts, spans.ends, rows, [f"{file.path}:{row}" for row in rows], {}
        )
        if file.path.lower().endswith(TABLES) and (tables := TableRows.of(file, options)) and tables.sheets:
            return unlabelled._with_cells_of(tables, labels, file.path)
        cells = {label: _sentence_cells(corpus, label, name) for label in labels}
        return replace(
            unlabelled, columns={label: [cells[label][first] for first in firsts] for label in labels}
        )

    def _with_cells_of(self, rows: TableRows, labels: Sequence[str], path: str) -> Self:
        """Return the items with their cells as typed. In a corpus, some are filled down or missing."""
        tables, roles = [sheet.table for sheet in rows.sheets], dict[str, str]()
        for sheet, label in product(rows.sheets, labels):
            if (index := _column_of(sheet.table, label)) is not None:
                if any(sheet.texts) and sheet.table.cells(index) == sheet.texts:
                    remedy = "Name the column of text with --column, and that of the classes with --label."
                    raise input_error(f"{label} is the column that is read as the text", remedy, self.name)
                by_index = {column: role for role, column in find_roles(sheet.table.header).items()}
                roles[sheet.table.header[index]] = by_index.get(index, "")
        columns = {label: _table_cells(tables, label, self.name) for label in labels}
        places = [
            f"{path}{f'#{table.title}' * (len(tables) > 1)}:{table.lines[i]}" for table, i in rows.places
        ]
        lines = zip(places, chain(*(sheet.texts for sheet in rows.sheets)), *columns.values(), strict=True)
        bare = [place for place, text, *cells in lines if not text.strip() and any(map(class_key, cells))]
        more = f", like {len(bare) - 1:,} more" * (len(bare) > 1)
        notes = [f"{place}: a label without text is left out{more}." for place in bare[:1]]
        owners = rows.rows_at(self.corpus.source_spans(self.starts, self.ends)[0]).tolist()
        columns = {label: [cells[row] for row in owners] for label, cells in columns.items()}
        return replace(
            self, places=[places[row] for row in owners], columns=columns, notes=notes, roles=roles
        )

    def take(self, items: list[int]) -> Self:
        """Return the items at some indices."""
        return replace(
            self,
            starts=self.starts[items],
            ends=self.ends[items],
            rows=[self.rows[item] for item in items],
            places=[self.places[item] for item in items],
            columns={label: [cells[item] for item in items] for label, cells in self.columns.items()},
        )


def _column_of(table: InputTable, label: str) -> int | None:
    index = table.find(label)
    return find_roles(table.header).get(role_of(label)) if index is None else index


def _table_cells(tables: Sequence[InputTable], label: str, file: str) -> list[Any]:
    """Return a column's cells through several sheets, of which at least one must have it."""
    found = [(table, _column_of(table, label)) for table in tables]
    if all(index is None for _, index in found):
        raise NoLabelsError.of(file, label, chain(*(table.header for table in tables)))
    return ["" if index is None else row[index] for table, index in found for row in table.rows]


def _sentence_cells(corpus: Corpus, label: str, file: str) -> Sequence[str | None]:
    names = {normalize(name): name for name in corpus.columns} | {name: name for name in corpus.columns}
    for key in (label, normalize(label), role_of(label)):
        if key in names:
            return corpus.columns[names[key]]
    raise NoLabelsError.of(file, label, corpus.columns)


@dataclass(frozen=True, eq=False)
class TableRows:
    """The sheets of a table file that have text. Their rows are numbered from 0, through all of them."""

    sheets: Sequence[TableColumns]
    tables: Sequence[InputTable]
    """All its sheets, with text or without."""

    @classmethod
    def of(cls, file: Input, options: ReadingOptions) -> TableRows | None:
        """Return the rows of a file that has been read without error, or None if it is no table."""
        given = InputFile(file.path, file.data, options.words, options.encoding, options.column)
        if file.path == TYPED or format_of(given, options.input_format).name != "table":
            return None
        tables = read_tables(file.path, file.data, options.encoding, options.column)
        return cls(choose_sheets(tables, options.column)[0], tables)

    @cached_property
    def places(self) -> list[tuple[InputTable, int]]:
        """The sheet of each row, and its index there."""
        return [(sheet.table, index) for sheet in self.sheets for index in range(len(sheet.texts))]

    def rows_at(self, offsets: Ints) -> Ints:
        """Return the row that holds each of some offsets into the file's extracted text."""
        starts = bounds_of([len(cell) + 1 for sheet in self.sheets for cell in sheet.texts])
        return np.searchsorted(starts, offsets, "right") - 1
