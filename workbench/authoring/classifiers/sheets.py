"""Classified items as tables: the user's own with two more columns, or a sheet of hits to judge."""

from __future__ import annotations

import heapq
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from workbench.authoring.classifiers.applying import EFFORT, ClassifiedFile, ClassifyFiles, runner_for
from workbench.authoring.classifiers.examples import ROWS_QUERY
from workbench.authoring.classifiers.store import PREDICTED, PROBABILITY, StoredClassifier
from workbench.authoring.label_columns import TableRows
from workbench.authoring.search.hits import PLACE
from workbench.errors import WorkbenchError, input_error, result_or_error
from workbench.pipeline.batch import FileResult
from workbench.pipeline.hit_sheets import QUERY, HitSheet, query_cell, read_hit_sheet
from workbench.pipeline.runner import Runner
from workbench.readers.tables.cells import InputTable
from workbench.readers.tables.headers import SPEAKER

_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,10})(?:\.\d{0,3}[1-9])?", re.ASCII)  # as Excel writes it back


@dataclass(frozen=True)
class OutputTable:
    """A table to write, and remarks on what it lacks."""

    header: list[str]
    rows: list[list[object]]
    notes: list[str] = field(default_factory=list)

    def records(self) -> list[dict[str, object]]:
        """Return a dictionary for each row."""
        return [dict(zip(self.header, row, strict=True)) for row in self.rows]


@dataclass(frozen=True, eq=False)
class Classification:
    """A classifier, and the files to apply it to. A sheet of hits among them stands for its rows."""

    stored: StoredClassifier
    runner: Runner
    sheets: dict[str, HitSheet | WorkbenchError]

    @classmethod
    def of(cls, stored: StoredClassifier, runner: Runner) -> Classification:
        """Read the sheets of hits among a runner's files, and set how the others are read."""
        workspace, encoding = runner.workspace, runner.options.encoding
        sheets = {
            name: sheet
            for name in runner.files.names
            if (sheet := result_or_error(read_hit_sheet, workspace, name, encoding))
        }
        return cls(stored, runner_for(stored, runner), sheets)

    @property
    def notes(self) -> list[str]:
        """Remarks on rules and texts that have changed."""
        of_sheets = (note for sheet in self._readable_sheets.values() for note in sheet.notes)
        return [*self.stored.notes(self.runner.workspace), *of_sheets]

    @property
    def texts_of_sheets(self) -> list[str]:
        """The files that the sheets of hits lead back to."""
        return [name for sheet in self._readable_sheets.values() for name in sheet.files]

    @property
    def _readable_sheets(self) -> dict[str, HitSheet]:
        return {name: sheet for name, sheet in self.sheets.items() if isinstance(sheet, HitSheet)}

    def results(self, for_judging: bool = False) -> Iterator[FileResult[ClassifiedFile]]:
        """Yield the result of each file, in order."""
        job, runner, names = ClassifyFiles(self.stored, for_judging), self.runner, self.runner.files.names
        if not self.sheets:
            yield from runner.run(job, EFFORT)
            return
        texts = replace(runner, paths=[name for name in names if name not in self.sheets]).run(job, EFFORT)
        for name in names:
            if isinstance(sheet := self.sheets.get(name), WorkbenchError):
                yield FileResult(name, error=sheet)
            else:
                yield FileResult(name, job.of_sheet(sheet, runner.workspace)) if sheet else next(texts)

    def files(self, for_judging: bool = False) -> Iterator[ClassifiedFile]:
        """Yield the items of each file that could be read. The runner decides what comes of the others."""
        return (result.value for result in self.runner.checked(self.results(for_judging)) if result.value)

    def table(self, output: Path | None = None, least_sure: int | None = None) -> OutputTable:
        """Return the files' own tables with the new columns, or else a sheet of all or the least sure."""
        if least_sure:
            return self._least_sure(least_sure, output)
        tables: dict[str, TableRows | HitSheet] = dict(self._readable_sheets)
        for file in self.runner.inputs():
            if file.name in self.sheets or file.error:
                continue
            if self.stored.info.queries or not (
                rows := result_or_error(TableRows.of, file, self.runner.options)
            ):
                return self._sheet(self._items(), output)
            if isinstance(rows, TableRows):  # the runner reports an error
                tables[file.name] = rows
        results = self.runner.checked(self.results())
        return self._written_back((result.value, tables[result.name]) for result in results if result.value)

    def _least_sure(self, count: int, output: Path | None) -> OutputTable:
        """Return a sheet of the items, not yet judged, whose two most probable classes are closest.

        Of items with the same wording and context, only one is taken.
        """
        unjudged = {
            item["left"][-10:] + item["text"]: item for item in self._items() if item["needs judging"]
        }
        closest = heapq.nsmallest(count, unjudged.values(), key=lambda item: item["margin"])
        note = (
            f"Items left to judge: {len(closest):,}. Any others are labelled already, or are context. "
            "Name more texts to draw from."
        )
        return replace(self._sheet(closest, output, True), notes=[note] * (len(closest) < count))

    def _items(self) -> Iterator[dict[str, Any]]:
        if self.sheets:
            remedy = "Classify it alone and sort it by probability, or name the texts that it was drawn from."
            raise input_error(
                "this is a sheet of hits, and no text to draw items from", remedy, next(iter(self.sheets))
            )
        for file in self.files(for_judging=True):
            yield from (item | {"crc": file.checksum} for item in file.items.with_addresses().records())

    def _sheet(
        self, items: Iterable[dict[str, Any]], output: Path | None, to_judge: bool = False
    ) -> OutputTable:
        """Return items as a sheet of hits. One `to_judge` has an empty column for the label."""
        items, info = list(items), self.stored.info
        query = info.queries[0].record() if info.queries else ROWS_QUERY
        queries = {
            crc: query_cell(crc, query, self.runner.options, output) for crc in {i["crc"] for i in items}
        }
        names = [*PLACE, *[SPEAKER] * any(item[SPEAKER] for item in items), "left", "text", "right"]
        empty = dict.fromkeys([info.name] * (to_judge and info.name not in names))
        rows = [
            [*map(item.get, names), *empty.values(), item["class"], item["probability"], queries[item["crc"]]]
            for item in items
        ]
        return OutputTable([*names, *empty, info.name + PREDICTED, info.name + PROBABILITY, QUERY], rows)

    def _written_back(self, files: Iterable[tuple[ClassifiedFile, TableRows | HitSheet]]) -> OutputTable:
        """Return all the rows of the tables. Where there are several, a first column tells them apart."""
        new = [self.stored.info.name + suffix for suffix in (PREDICTED, PROBABILITY)]
        records, notes = list[tuple[str, dict[str, object]]](), list[str]()
        header: dict[str, None] = {}
        for file, source in files:
            decisions, tables = file.items.rows(["class", "probability"]), list[InputTable]()
            if isinstance(source, HitSheet):
                places = [(source.table, index) for index in range(len(source.table.rows))]
                by_row, tables = dict(enumerate(decisions)), [source.table]
            else:
                rows = source.rows_at(np.array(file.items.columns.get("start", []), np.intp))
                places, by_row = source.places, dict(zip(rows.tolist(), decisions, strict=True))
                tables = [sheet.table for sheet in source.sheets] or list(source.tables[:1])
                notes += [
                    f"{file.file}: sheet {table.title} has no text to classify, and is not copied."
                    for table in source.tables
                    if not any(table is used for used in tables) and (table.rows or not table.header)
                ]
            for table in tables:
                header |= dict.fromkeys(table.header)
                if any(text and reason.startswith("above") for text, reason in table.omitted):
                    notes.append(f"{file.file}: what stands above the header is not copied.")
            for number, (table, index) in enumerate(places):
                cells: dict[str, object] = dict(
                    zip(table.header, map(_number_or_text, table.rows[index]), strict=True)
                )
                cells |= zip(new, by_row.get(number, (None, None)), strict=True)
                records.append((file.file + f"#{table.title}" * (len(tables) > 1), cells))
        names = list(header | dict.fromkeys(new))
        several = len({origin for origin, _ in records}) > 1
        rows_out = [[*[origin] * several, *map(cells.get, names)] for origin, cells in records]
        return OutputTable([*["source table"] * several, *names], rows_out, notes)


def _number_or_text(cell: str) -> object:
    """Return a plain number as one, so that it is not written back as text."""
    if not _NUMBER.fullmatch(cell) or cell == "-0":
        return cell
    return float(cell) if "." in cell else int(cell)
