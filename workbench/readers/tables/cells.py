"""Read the cells of CSV, TSV and Excel files, as raw rows or as tables with named columns."""

from __future__ import annotations

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import islice, pairwise
from typing import Any

from workbench.errors import WorkbenchError, input_error, suggestion
from workbench.readers import archives
from workbench.readers.decoding import decode
from workbench.readers.tables.headers import find_roles, normalize, role_of
from workbench.readers.tables.layout import HIRAGANA, SAMPLE_ROWS, find_header
from workbench.readers.tables.layout import Row as Row

MOST_CELLS = 20_000_000

_DECLARED_DELIMITER = re.compile(r'"?sep=([,;\t|])"?(?=[\r\n])')


@dataclass(frozen=True)
class InputTable:
    """A CSV or TSV file, or one sheet of a workbook. Every row is as wide as the header."""

    title: str
    """The name of the sheet, which is empty for CSV and TSV."""
    header: tuple[str, ...]
    """A distinct name for each column. A column with no name is named by its number, from 1."""
    rows: list[tuple[str, ...]]
    lines: list[int]
    """The line of the file, or row of the sheet, on which each row starts."""
    omitted: list[tuple[str, str]]
    """The text that is not among the rows, such as the header, each piece with the reason."""

    def cells(self, column: int) -> list[str]:
        """Return the cells of a column, from top to bottom."""
        return [row[column] for row in self.rows]

    def find(self, column: str) -> int | None:
        """Return the index of a column that is given by its name or its number from 1, if there is one."""
        numbers = [str(index + 1) for index in range(len(self.header))]
        for names in (self.header, [normalize(name) for name in self.header], numbers):
            for wanted in (column, normalize(column)):
                if wanted in names:
                    return names.index(wanted)
        return None


def read_tables(
    name: str, data: bytes, encoding: str | None = None, column: str | None = None
) -> list[InputTable]:
    """Return the table of a CSV or TSV file, or one for each sheet of a workbook.

    `column` is a name or number that the user gave. At least one of the tables must have that column.
    """
    if data.startswith(archives.SIGNATURE):
        tables = [
            _table(name, title, rows, column)
            if is_visible
            else InputTable(
                title, (), [], [], [(text_of_rows(row for _, row in rows), f"hidden sheet {title}")]
            )
            for title, is_visible, rows in _sheets(name, data)
        ]
    else:
        tables = [_table(name, "", read_rows(name, data, encoding), column)]
    names = list(dict.fromkeys(name for table in tables for name in table.header))
    if column and names and all(table.find(column) is None for table in tables):
        remedy = f"{suggestion(column, names)} The columns are {', '.join(names)}."
        raise input_error(f"the table has no column {column}", remedy.lstrip(), name)
    return tables


def read_rows(name: str, data: bytes, encoding: str | None = None) -> list[Row]:
    """Return every row that is not blank, the header too. Of a workbook, read the fullest visible sheet."""
    if data.startswith(archives.SIGNATURE):
        sheets = (rows for _, is_visible, rows in _sheets(name, data) if is_visible)
        return max(sheets, key=lambda rows: sum(len(cell) for _, row in rows for cell in row))
    return _delimited_rows(name, decode(data, name, encoding))


def text_of_rows(rows: Iterable[Iterable[str]]) -> str:
    """Return the filled cells of some rows as text, with a row on each line and tabs between cells."""
    return "\n".join("\t".join(filter(str.strip, row)) for row in rows)


def _table(name: str, title: str, rows: list[Row], column: str | None) -> InputTable:
    names: list[str] = []
    omitted = []
    if (start := find_header(rows, column)) is not None:
        names = rows[start][1]
        omitted = [(text_of_rows([row]), "above the table's header") for _, row in rows[:start]]
        omitted.append((text_of_rows([names]), "table's header"))
        text, rows = find_roles(names).get("text"), rows[start + 1 :]
        repeats = {line: row for line, row in rows if _repeats_header(row, names, text)}
        omitted += [(text_of_rows([row]), "table's header, repeated") for row in repeats.values()]
        rows = [(line, row) for line, row in rows if line not in repeats]
    if rows and not title:
        _refuse_unquoted_delimiters(name, rows, len(names))
    width = max(map(len, [names, *(row for _, row in rows)]))
    if width * len(rows) > MOST_CELLS:
        raise _too_many_cells(name)
    header = _distinct_names(names + [""] * (width - len(names)))
    padded = [(*row, *[""] * (width - len(row))) for _, row in rows]
    return InputTable(title, header, padded, [line for line, _ in rows], omitted)


def _repeats_header(row: list[str], names: list[str], text: int | None) -> bool:
    """Tell whether a row is the header again, as in tables that were joined or laid out for printing.

    Columns may differ between the parts. But a row of data may have the text column's name as its text,
    so if the row has other cells, one of them must name its column too.
    """
    if text is None or row[text : text + 1] != [names[text]]:
        return row[: len(names)] == names
    others = [pair for index, pair in enumerate(zip(row, names, strict=False)) if pair[0] and index != text]
    return not others or any(role_of(cell.lstrip("\ufeff")) == role_of(name) for cell, name in others)


def _distinct_names(names: list[str]) -> tuple[str, ...]:
    header: dict[str, None] = {}
    for number, cell in enumerate(names, 1):
        name = cell.strip() or str(number)
        while name in header:
            name += f" ({number})"
        header[name] = None
    return tuple(header)


def _delimited_rows(name: str, source: str) -> list[Row]:
    csv.field_size_limit(2**31 - 1)
    if declared := _DECLARED_DELIMITER.match(source):
        source, delimiter = source[declared.end() :], declared[1]
    else:
        usual = "\t" if name.lower().endswith(".tsv") else ","
        delimiter = max(dict.fromkeys(usual + ",\t;"), key=lambda choice: _regularity(source, choice, usual))
    try:
        return list(_parsed(name, source, delimiter, '"'))
    except WorkbenchError:
        if delimiter != "\t":
            raise
        return list(_parsed(name, source, delimiter, None))  # outside Excel, TSV has no quoting


def _regularity(source: str, delimiter: str, usual: str) -> float:
    """Score a delimiter by the share of the top rows that it cuts alike, and by the headers that it finds."""
    reader = csv.reader(io.StringIO(source[:100_000], newline=""), delimiter=delimiter)
    rows = list(islice(filter(None, reader), SAMPLE_ROWS))
    if delimiter == "," != usual and all(len(row) == 1 or _is_cut_prose(row) for row in rows):
        return 0
    widths = Counter(map(len, rows))
    share = max((count / len(rows) for width, count in widths.items() if width > 1), default=0)
    cuts_header = any(len(row) > 1 and find_roles(row) for row in rows[:10])
    return share + cuts_header + 0.5 * (delimiter == usual)


def _parsed(name: str, source: str, delimiter: str, quote: str | None) -> Iterator[Row]:
    lines = io.StringIO(source, newline="")
    reader = csv.reader(lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            if any(map(str.strip, row)):
                yield line, row
            line = reader.line_num + 1
    except csv.Error:
        remedy = 'The file may be truncated. Inside a quoted cell, write " as "".'
        raise input_error("a quoted cell is not closed properly", remedy, name, line) from None


def _refuse_unquoted_delimiters(name: str, rows: list[Row], header_width: int) -> None:
    """Refuse a row that is too wide: a comma may have moved the rest of a sentence to another column."""
    widths = Counter(len(row) for _, row in rows)
    usual_width = max(sorted(widths), key=widths.__getitem__)
    width = header_width or usual_width
    for line, row in rows:
        if any(map(str.strip, row[width:])) or (len(row) > max(width, usual_width) and _is_cut_prose(row)):
            message = f"this row has {len(row)} cells, but the table has {width}"
            raise input_error(message, "Put a cell that holds the delimiter in double quotes.", name, line)


def _is_cut_prose(row: list[str]) -> bool:
    return any(HIRAGANA.search(left) and HIRAGANA.search(right) for left, right in pairwise(row))


@lru_cache(maxsize=1)  # a labelled workbook is read as a sheet of hits, as documents and as rows
def _sheets(name: str, data: bytes) -> list[tuple[str, bool, list[Row]]]:
    """Return the title of each sheet, whether it is visible, and its rows."""
    from openpyxl import load_workbook

    with archives.opened(name, data), warnings.catch_warnings(action="ignore"):
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        if all(sheet.sheet_state != "visible" for sheet in book.worksheets):
            remedy = "If it was saved as Strict Open XML, save it as an ordinary Excel workbook."
            raise input_error("the workbook has no sheet that can be read", remedy, name)
        return [
            (sheet.title, sheet.sheet_state == "visible", list(_sheet_rows(name, sheet)))
            for sheet in book.worksheets
        ]


def _sheet_rows(name: str, sheet: Any) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs declare a wrong size
    cells = 0
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells += len(values) or 10  # a gap in the row numbers costs time too
        if cells > MOST_CELLS:
            raise _too_many_cells(name)
        row = ["" if value is None else unescape(_cell_text(value)) for value in values]
        if any(map(str.strip, row)):
            yield line, row


def _cell_text(value: object) -> str:
    """Return a value as text. Excel stores a date as its midnight."""
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value)


def _too_many_cells(name: str) -> WorkbenchError:
    return input_error(f"the table has more than {MOST_CELLS:,} cells", "Split it, or drop columns.", name)
