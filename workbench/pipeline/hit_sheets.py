"""Leads a sheet of hits back to its texts, spans and query, after a spreadsheet program has saved it.

Every row stands alone, so rows may be sorted, deleted or pasted together: it has its file and offsets, the
wording that was judged, and in the column `query` the search and a checksum of the file's text.
"""

from __future__ import annotations

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from workbench.arrays import Ints
from workbench.corpus.corpus import Corpus
from workbench.errors import Location, Problem, WorkbenchError, input_error, result_or_error
from workbench.pipeline.hit_locations import HitLocator, SheetHit, survives_cp932
from workbench.pipeline.inputs import STANDARD_INPUT, load_input, split_address
from workbench.pipeline.workspace import Workspace
from workbench.readers.reading import DEFAULTS, TYPED, ReadingOptions
from workbench.readers.tables.cells import InputTable, read_tables
from workbench.readers.validation import TABLES

QUERY = "query"
"""The column that says how a row was found."""

_READING = ("encoding", "column", "input_format", "labelled", "whole_rows")
_NOT_OF_THE_QUERY = (*_READING, "crc", "folder", "evenly")
_MOST_NAMED = 8


@dataclass(frozen=True)
class HitSheet:
    """A sheet of hits with the texts that they are in. Hits are in the order of the table's rows."""

    name: str
    table: InputTable
    corpus: Corpus
    """The documents that have a hit, whole and not yet analysed, in the order of their files' names."""
    starts: Ints
    ends: Ints
    """These two count characters of the corpus's body."""
    queries: list[dict[str, Any]]
    """The distinct searches behind the rows, as `Query.record` gives them. Old sheets have none."""
    files: list[str]
    """Where the texts were found."""
    notes: list[str]
    """Sentences for the user on the texts that have moved or changed."""
    evenly: str | None = None
    """The key by which the sample was drawn evenly, if it was."""


def query_cell(crc: str, query: Mapping[str, Any], options: ReadingOptions, sheet: Path | None) -> str:
    """Return the `query` cell for the hits in a file with the checksum `crc`, in a sheet at `sheet`."""
    record = {"crc": crc, **query}
    record |= {
        name: value for name in _READING if (value := getattr(options, name)) != getattr(DEFAULTS, name)
    }
    with suppress(ValueError):  # on Windows, no relative path leads to another drive
        if sheet and (folder := os.path.relpath(Path.cwd(), sheet.resolve().parent)) != ".":
            record["folder"] = Path(folder).as_posix()
    cell = json.dumps(record, ensure_ascii=False)
    return re.sub("[^ -~]", lambda m: m[0] if survives_cp932(m[0]) else json.dumps(m[0])[1:-1], cell)


def read_hit_sheet(workspace: Workspace, path: str | Path, encoding: str | None = None) -> HitSheet | None:
    """Return the sheet of hits at `path` with its texts, or None if the file is anything else.

    `encoding` is the sheet's. Raises an error that names each text which is missing, and each row whose
    wording is no longer in its text.
    """
    name = str(path)
    if (table := _hit_table(name, encoding)) is None:
        return None
    hits = list(_sheet_hits(name, table))
    by_file = defaultdict(list)
    for hit in hits:
        by_file[hit.file, hit.crc].append(hit)
    corpora: dict[str, Corpus] = {}
    places: dict[int, tuple[str, int, int]] = {}
    notes, problems = list[str](), list[Problem]()
    for _, file_hits in sorted(by_file.items()):
        try:
            found, corpus, spans = _find_source(workspace, name, file_hits, notes)
        except WorkbenchError as error:
            problems += error.problems
            continue
        corpora[found] = corpus
        places |= {hit.line: (found, *span) for hit, span in zip(file_hits, spans, strict=True)}
    if problems:
        raise WorkbenchError(*problems)
    corpus, starts, ends = _documents_with_hits(corpora, [places[hit.line] for hit in hits])
    searches = ({k: v for k, v in hit.origin.items() if k not in _NOT_OF_THE_QUERY} for hit in hits)
    queries = {json.dumps(query): query for query in searches if query}
    evenly = next((str(hit.origin["evenly"]) for hit in hits if "evenly" in hit.origin), None)
    return HitSheet(name, table, corpus, starts, ends, list(queries.values()), list(corpora), notes, evenly)


def _hit_table(name: str, encoding: str | None) -> InputTable | None:
    """Return a file's table of hits. One with only `file`, `start`, `end` and `text` may be a transcript."""
    path, title = split_address(name)
    if not path.lower().endswith(TABLES) or (file := load_input(path)).error:
        return None
    if isinstance(tables := result_or_error(read_tables, path, file.data, encoding, "start"), WorkbenchError):
        return None  # reading it as an ordinary table reports any fault
    signs = [(QUERY,), ("left", "right"), ("document", "sentence", "text")]
    sheets = [
        table
        for table in tables
        if title in ("", table.title)
        and any(None not in map(table.find, ("file", "start", *names)) for names in signs)
    ]
    if len(sheets) > 1:
        remedy = f"Name one, as in {path}#{sheets[0].title}, or paste the rows into one sheet."
        raise input_error(f"the workbook has {len(sheets)} sheets of hits", remedy, path)
    return sheets[0] if sheets else None


def _sheet_hits(name: str, table: InputTable) -> Iterator[SheetHit]:
    if any(re.search(r"\t\d+\t\d+\t", text) for text, _ in table.omitted):
        raise input_error("some hits stand above the header", "Move the header back to the top.", name)
    if not table.rows:
        raise input_error("the sheet has no hits", "Write one with `workbench search --sample`.", name)
    names = ("file", "document", "start", "end", "left", "text", "right", QUERY)
    indices = {column: index for column in names if (index := table.find(column)) is not None}
    for line, row in zip(table.lines, table.rows, strict=True):
        cells = {column: row[index] for column, index in indices.items()}
        offsets = [
            re.fullmatch(r"\s*(\d[\d,]{0,14})(?:\.0+)?\s*", cells.get(edge, "")) for edge in names[2:4]
        ]
        if not (cells["file"].strip() and offsets[0] and offsets[1]):
            remedy = "Restore these cells or delete the row. Keep sums and notes on another sheet."
            raise input_error("this row lacks the file, start or end of a hit", remedy, name, line)
        origin = _parsed_query(cells.get(QUERY, ""), name, line)
        start, end = (int(match[1].replace(",", "")) for match in offsets if match)
        wording = cells.get("left"), cells.get("text"), cells.get("right")
        yield SheetHit(line, cells["file"], cells.get("document", ""), start, end, *wording, origin)


def _parsed_query(cell: str, name: str, line: int) -> dict[str, Any]:
    """Return the content of a `query` cell. A column of the user's may have that name too."""
    if not cell.lstrip().startswith("{"):
        return {}
    with suppress(ValueError, RecursionError):
        record: dict[str, Any] = json.loads(cell)
        if all(isinstance(record.get(key, ""), str) for key in (*_READING[:3], "crc", "folder")):
            return record
    remedy = "Copy the cell from another row of the same file."
    raise input_error(f"this row's {QUERY} cell is damaged", remedy, name, line)


def _find_source(
    workspace: Workspace, sheet: str, hits: Sequence[SheetHit], notes: list[str]
) -> tuple[str, Corpus, list[tuple[int, int]]]:
    """Return where the file of some hits is now, its documents, and each hit's span of their body."""
    first = hits[0]
    if first.file in (STANDARD_INPUT, TYPED):
        remedy = "Save the text as a file, and put its name in the column file."
        raise input_error("these hits were not found in a file", remedy, sheet, first.line)
    options = workspace.reading(*map(first.origin.get, _READING))
    readable, errors = list[tuple[str, Corpus]](), list[WorkbenchError]()
    is_unchanged = False
    for path in _candidate_paths(first, Path(split_address(sheet)[0]), workspace.folder):
        documents = result_or_error(load_input(path, workspace.folder / "corpora").read, options)
        if isinstance(documents, WorkbenchError):
            errors.append(documents)
        elif is_unchanged := documents[0].info[0].source.checksum == first.crc:
            readable = [(path, Corpus.concatenate(documents))]
            break
        else:
            readable.append((path, Corpus.concatenate(documents)))
    if not readable:
        remedy = "Put it back or beside the sheet, or write its new path in the column file."
        missing = f"{first.file}, the text of {_rows(hits)}, has moved or is gone"
        raise errors[0] if errors else input_error(missing, remedy, sheet, first.line)
    failures = []
    for path, corpus in readable:
        locator = HitLocator(corpus, is_unchanged)
        spans = [locator.locate(hit) for hit in hits]
        if lost := [hit for hit, span in zip(hits, spans, strict=True) if span is None]:
            failures.append(_lost_rows(sheet, path, lost, is_unchanged))
            continue
        if not Path(path).as_posix().endswith(re.sub(r"^(?:\.\.?/)+", "", first.file.replace("\\", "/"))):
            notes.append(f"{first.file} has moved, and was read from {path}.")
        if not is_unchanged and (first.crc or locator.has_relocated):
            notes.append(
                f"{path} has changed since {sheet} was written, or is read differently. "
                "Each of its hits was found again by its wording and context."
            )
        return path, corpus, list(filter(None, spans))
    raise failures[0]


def _candidate_paths(hit: SheetHit, sheet: Path, workspace: Path) -> Iterator[str]:
    """Yield the existing files that a row may mean: by its whole path first, and then by ever less of it."""
    home = sheet.resolve().parent
    folders = [home / hit.origin.get("folder", "."), Path.cwd(), home, *home.parents[:2], workspace]
    parts = hit.file.removeprefix("'").replace("\\", "/").split("/")
    seen = set()
    for skipped in range(len(parts)):
        for folder in folders:
            path = os.path.normpath(folder / "/".join(parts[skipped:]))
            if path not in seen and os.path.isfile(split_address(path)[0]):  # noqa: PTH113 - for any name
                seen.add(path)
                is_near = Path(path).is_relative_to(Path.cwd()) and not Path(hit.file).is_absolute()
                yield Path(os.path.relpath(path) if is_near else path).as_posix()


def _lost_rows(sheet: str, path: str, lost: Sequence[SheetHit], is_unchanged: bool) -> WorkbenchError:
    if is_unchanged:
        message = f"the wording of {_rows(lost)} is not what {path} has between start and end"
        remedy = "Cells were edited, or only some columns were sorted. Undo that, or delete these rows."
    else:
        message = f"{path} has changed, and the hit of {_rows(lost)} can't be found in it with certainty"
        remedy = "Restore the text as it was searched, or delete these rows and judge them in a new sheet."
    return WorkbenchError(Problem(Location(sheet, lost[0].line), message, remedy))


def _rows(hits: Sequence[SheetHit]) -> str:
    more = f" and {len(hits) - _MOST_NAMED:,} more" * (len(hits) > _MOST_NAMED)
    return f"row{'s' * (len(hits) > 1)} {', '.join(str(hit.line) for hit in hits[:_MOST_NAMED])}{more}"


def _documents_with_hits(
    corpora: Mapping[str, Corpus], places: Sequence[tuple[str, int, int]]
) -> tuple[Corpus, Ints, Ints]:
    """Join the documents that have a hit. Each place is a file with a span of that file's body."""
    whole = Corpus.concatenate(list(corpora.values()))
    offsets = dict(zip(corpora, np.cumsum([0, *(len(c.body) for c in corpora.values())]), strict=False))
    starts, ends = np.array([(offsets[file] + start, offsets[file] + end) for file, start, end in places]).T
    chosen, owners = np.unique(whole.document_at(starts), return_inverse=True)
    corpus = whole.select(chosen.tolist())
    shifts = (corpus.document_offsets[:-1] - whole.document_offsets[chosen])[owners]
    return corpus, starts + shifts, ends + shifts
