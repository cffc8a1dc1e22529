"""Prints errors and notes, which go to standard error, and refuses wrong usage."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from workbench.errors import WorkbenchError
from workbench.views.console import Screen, sanitize


def refuse_if(is_wrong: object, options: str | None, message: str) -> None:
    """End the command as wrongly used, with exit status 2, if `is_wrong` is true."""
    if is_wrong:
        from typer import BadParameter

        raise BadParameter(message, param_hint=options)


def print_error(error: WorkbenchError) -> None:
    """Print each of the error's problems on standard error."""
    from workbench.views.problems import draw_problems

    sys.stderr.write(draw_problems(error.problems, Screen.of(sys.stderr)))


@contextmanager
def errors_as_json(wanted: bool) -> Iterator[None]:
    """If `wanted`, print a JSON line for each file named in an error that ends the block, and re-raise it."""
    try:
        yield
    except WorkbenchError as error:
        from workbench.views.problems import problem_records
        from workbench.views.records import json_line

        sys.stdout.writelines(map(json_line, problem_records([], error.problems) if wanted else ()))
        raise


def print_note(*notes: str) -> None:
    """Print remarks that are no part of the results on standard error, leaving out empty ones."""
    for note in filter(None, notes):
        print(sanitize(note), file=sys.stderr)
