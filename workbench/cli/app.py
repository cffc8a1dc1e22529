"""The entry point of `workbench`: it registers the commands, prepares the process and reports errors."""

from __future__ import annotations

import errno
import io
import os
import signal
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, NoReturn

from workbench.cli import win32
from workbench.memory import tune_memory

if TYPE_CHECKING:
    import typer

GROUPS = {
    "Read a text": ["outline", "tokens"],
    "Write rules": ["init", "trace", "draft", "check", "fmt", "lsp"],
    "Study a corpus": ["search", "diff", "coverage"],
    "Train and measure": ["train", "evaluate", "classify"],
    "Housekeeping": ["cache"],
}
"""Each name is a module of this package, with a function of that name and an `EXAMPLE`."""


def application(names: Iterable[str] = ()) -> typer.Typer:
    """Return the Typer application. With `names`, it has only those commands, which saves start-up time."""
    import typer

    app = typer.Typer(
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )

    @app.callback(epilog="`workbench COMMAND --help` gives a command's options and an example.")
    def workbench(
        version: bool = typer.Option(
            False, "--version", callback=_version, is_eager=True, help="Show the version."
        ),
    ) -> None:
        """Outline Japanese speeches and texts, and edit the rules that do it."""

    for group, commands in GROUPS.items():
        for name in (name for name in commands if name in (names or commands)):
            module = import_module(f"workbench.cli.{name}")
            register = app.command(name, rich_help_panel=group, epilog=f"Example: {module.EXAMPLE}")
            register(getattr(module, name))
    return app


def main() -> None:
    """Run the command line and exit. Libraries are imported later, so an early Ctrl-C shows no traceback."""
    received: list[int] = []

    def interrupt(number: int, _frame: object) -> NoReturn:
        received.append(number)
        raise KeyboardInterrupt  # unwinds as Ctrl-C does, which removes temporary files and stops workers

    # A signal that is ignored, as under nohup, stays ignored.
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    handled = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in handled:
            signal.signal(number, interrupt)
        _prepare_process()
        _prepare_streams()
        _run()
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)
        if received:
            sys.exit(128 + received[0])


def _prepare_process() -> None:
    if not "あ".encode(sys.getfilesystemencoding(), "ignore") and not sys.flags.utf8_mode:
        # The locale has no Japanese, and only a new interpreter can take arguments and file names as UTF-8.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # cores go to workers, and its threads slow the start
    tune_memory()


class _ClosedStream(io.FileIO):
    """Stands in for a standard stream that the caller closed, and fails with a message when it is used."""

    def _fail(self, *_: object) -> NoReturn:
        raise OSError(errno.EBADF, f"standard {'input' if self.readable() else 'output'} is closed")

    read = readall = readinto = write = _fail


def _prepare_streams() -> None:
    # Opened in this order, each stand-in takes its stream's descriptor, which no other file must get.
    if sys.stdin is None:
        sys.stdin = io.TextIOWrapper(_ClosedStream(os.devnull, "r"))
    if sys.stdout is None:
        sys.stdout = io.TextIOWrapper(_ClosedStream(os.devnull, "w"))
    if sys.stderr is None:
        sys.stderr = io.TextIOWrapper(io.FileIO(os.devnull, "w"))
        os.set_inheritable(sys.stderr.fileno(), True)  # workers write to it too
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A console that lacks a character shows ?. Anything that isn't a console gets UTF-8.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="replace", newline="")  # else CSV's CR is doubled
            win32.enable_escape_codes(stream)


def _check_arguments() -> None:
    """Refuse an argument with undecodable bytes, which could match nothing, unless it names a file."""
    from workbench.errors import input_error

    for argument in sys.argv[1:]:
        undecodable = any("\udc80" <= character <= "\udcff" for character in argument)
        path = argument.partition("=")[2] if argument.startswith("--") else argument.rpartition("#")[0]
        if undecodable and not any(map(os.path.lexists, (argument, path, os.path.split(argument)[0]))):
            encoding = sys.getfilesystemencoding()
            remedy = f"Use {encoding} in the script or terminal, or set LANG to the encoding in use."
            raise input_error(f"the argument {argument} is not valid {encoding}", remedy)


def _run() -> None:
    from workbench.cli.printing import print_error
    from workbench.errors import WorkbenchError, input_error, locked_file_remedy

    named = [name for commands in GROUPS.values() for name in commands if [name] == sys.argv[1:2]]
    try:
        try:
            _check_arguments()
            # Typer would expand wildcards and variables in every argument, even in a pattern or --text.
            arguments = win32.expand_home(sys.argv[1:])
            application(named)(arguments, prog_name="workbench", windows_expand_args=False)
        finally:
            _flush()
    except WorkbenchError as error:
        print_error(error)
    except MemoryError:
        print_error(input_error("there is not enough memory", "Split the input, or use fewer --jobs."))
    except OSError as error:
        if not win32.is_closed_pipe(error):
            remedy = "Check the path, its permissions and the free space." * (error.errno != errno.EBADF)
            remedy = locked_file_remedy(error) or remedy
            print_error(input_error(error.strerror or str(error), remedy, error.filename))
    sys.exit(1)


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # else Python fails again as it exits
        raise


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"danwa-workbench {version('danwa-workbench')}")
        sys.exit(0)
