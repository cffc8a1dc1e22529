"""The option --watch, which runs a command again whenever a file that it reads is saved."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import typer

from workbench.cli.printing import print_error, refuse_if
from workbench.errors import WorkbenchError, input_error

DEBOUNCE_STEP = 20
"""Milliseconds without a change after which a save counts as complete."""

_CLEAR = "\x1b[H\x1b[2J\x1b[3J"


def watch(draw: Callable[[], None], options: dict[str, Any]) -> None:
    """Call `draw` now and after each save, given the options `files`, `folder`, `output` and `rules`."""
    import watchfiles

    from workbench.pipeline.settings import SETTINGS_FILE
    from workbench.pipeline.workspace import DICTIONARY_FILE, FOLDERS, Workspace

    given = [*(options["files"] or ()), *filter(None, [options.get("rules")])]
    refuse_if("-" in map(str, given), "--watch", "standard input can be read only once")
    folder = Workspace.locate(options["folder"])
    inputs = {Path(path).resolve() for path in given} | {
        folder / name for name in (*FOLDERS, "models", DICTIONARY_FILE, SETTINGS_FILE)
    }
    written = Path(options["output"]).resolve() if options["output"] else None

    def is_relevant(_: object, name: str) -> bool:
        path = Path(name)
        return path != written and _is_input(path, inputs)

    drawn = False
    try:
        while True:
            # Editors replace a file to save it, so folders are watched. They are listed again after each
            # save, for any that were made.
            folders = _folders(inputs)
            for changes in watchfiles.watch(
                *folders,
                watch_filter=is_relevant,
                step=DEBOUNCE_STEP,
                debounce=500,
                rust_timeout=DEBOUNCE_STEP,
                yield_on_timeout=True,
                recursive=False,
                ignore_permission_denied=True,
            ):
                if changes or not drawn:  # only now, so that a save during the first drawing is seen
                    _redraw(draw)
                    drawn = _folders(inputs) == folders
                    if not drawn:
                        break
    except KeyboardInterrupt:
        print(file=sys.stderr)


def _is_input(path: Path, inputs: set[Path]) -> bool:
    """Return whether `path` is one of `inputs` or inside one, and no editor's swap file, backup or lock."""
    is_temporary = path.name.startswith((".", "#", "~$")) or path.name.endswith(("~", ".tmp"))
    return path in inputs or (not is_temporary and not inputs.isdisjoint(path.parents))


def _folders(inputs: Iterable[Path]) -> set[Path]:
    return {folder for path in inputs for folder in (path.parent, *path.glob("**/")) if folder.is_dir()}


def _redraw(draw: Callable[[], None]) -> None:
    terminal = sys.stdout.isatty()
    print(_CLEAR * terminal, end="", flush=True)
    began = time.perf_counter()
    try:
        draw()
    except typer.Exit:
        pass
    except WorkbenchError as error:
        print_error(error)
    except FileNotFoundError as error:  # caught in the middle of a save, whose end brings another drawing
        print_error(input_error("the file is gone", "Save it again.", error.filename))
    sys.stdout.flush()
    took = time.perf_counter() - began
    print(f"\n{time.strftime('%H:%M:%S')}, {took:.2f} s. Watching; Ctrl-C ends.", file=sys.stderr, flush=True)
