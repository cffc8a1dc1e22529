"""The arguments and options that commands share, so that each means the same everywhere."""

from collections.abc import Callable, Mapping
from functools import partial, wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from typer import Argument, Option

from workbench.cli.exporting import ReportFormat, choose_output
from workbench.cli.printing import errors_as_json
from workbench.cli.running import Run
from workbench.cli.watching import watch
from workbench.cli.win32 import expand_wildcards
from workbench.readers.formats import FORMAT_NAMES

_FILES = "Files or folders; - is standard input."


def file_argument(metavar: str, description: str) -> Any:
    """Return an argument of any number of files, in which wildcards work on Windows too."""
    return Argument(metavar=metavar, help=description, show_default=False, callback=expand_wildcards)


Files = Annotated[list[str], file_argument("FILE...", _FILES)]
OptionalFiles = Annotated[list[str] | None, file_argument("[FILE...]", _FILES)]
CorpusFiles = Annotated[
    list[str] | None, file_argument("[FILE...]", "Files or folders. Default: the workspace's corpora/.")
]
LabelledCorpora = Annotated[
    list[Path] | None,
    file_argument("[CORPUS...]", "Labelled files or folders. Default: the workspace's corpora/."),
]
Text = Annotated[str | None, Option("--text", "-t", metavar="TEXT", help="This text, in place of files.")]
Folder = Annotated[
    Path | None,
    Option(
        "--workspace",
        "-w",
        metavar="DIR",
        help="The workspace. Default: the nearest at or above here, else the packaged one.",
    ),
]
Method = Annotated[
    Literal["best", "paper", "cohesion"],
    Option(help="best is the workspace's model, and paper the two papers' methods."),
]
Rules = Annotated[
    list[str] | None, Option("--rule", "-r", metavar="NAME", help="Only this rule, entry, class or label.")
]
Variant = Annotated[
    list[str] | None,
    Option(
        "--variant",
        metavar="KEY=VALUE",
        help="A setting of the papers' method: classifier=svm|tree, sentences=1|2, range=N, "
        "selecting=yes|no, window=N, smoothing=N, threshold=DEPTH.",
        rich_help_panel="The papers",
    ),
]

_input = partial(Option, metavar="NAME", rich_help_panel="Input")
_scale = partial(Option, rich_help_panel="Large inputs")
_FORMATS = f"Read all files as one of {', '.join(FORMAT_NAMES)}. With text, nothing is left out."
_LABELLED = "Read Markdown and tables as labelled corpora, or not. Default: by their content."

TABLE_OPTIONS = {
    "encoding": Annotated[str | None, _input(help="The files' encoding, if it is not detected rightly.")],
    "column": Annotated[str | None, _input(help="The column of a table that holds the text.")],
}
"""The options of a command that reads labelled corpora."""
FILE_OPTIONS = TABLE_OPTIONS | {
    "input_format": Annotated[str | None, _input(help=_FORMATS)],
    "labelled": Annotated[
        bool | None, _input("--labelled/--unlabelled", metavar=None, help=_LABELLED, show_default=False)
    ],
    "jobs": Annotated[
        int | None,
        _scale("--jobs", "-j", min=1, metavar="N", help="At most this many processes. Default: all cores."),
    ],
    "scheduler": Annotated[
        str | None, _scale(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
    ],
}
"""The options of a command that runs a job on any files."""


def command(
    reading: Mapping[str, Any] | None = None, formats: Any = ReportFormat, watchable: bool = False
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Return a decorator that adds the shared options to a command, and passes them first, as a `Run`.

    `reading` is `TABLE_OPTIONS` or `FILE_OPTIONS`, and `formats` is the `Literal` of what it can write.
    """
    takes_any_files = reading is FILE_OPTIONS
    output_help = "Write the results to this file"
    output_help += ", or to this folder if the format holds only one text" * ("brat" in get_args(formats))
    shared = {
        "watch": Annotated[bool, Option("--watch", help="Draw again on every save, until Ctrl-C.")],
        "form": Annotated[
            formats | None,
            Option("--format", "-f", help="Default: what the name of --output implies, else text."),
        ],
        # A Path would drop the slash that marks a folder.
        "output": Annotated[str | None, Option("--output", "-o", metavar="FILE", help=f"{output_help}.")],
        "folder": Folder,
        "force": Annotated[bool, Option("--force", help="Replace an output file even if it was edited.")],
        **(reading or {}),
    }
    if not watchable:
        del shared["watch"]

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        def run_once(form: str | None, output: str | None, **options: Any) -> None:
            chosen = choose_output(
                form, output, formats, strict=takes_any_files and formats is not ReportFormat
            )
            run = Run(*chosen, **{name: options.pop(name) for name in shared.keys() & options.keys()})
            with errors_as_json(run.as_json and not (run.output or takes_any_files)):
                function(run, **options)

        @wraps(function)
        def invoke(**options: Any) -> None:
            if options.pop("watch", False):
                watch(partial(run_once, **options), options)
            else:
                run_once(**options)

        _, *parameters = signature(function).parameters.values()
        parameters += [
            Parameter(
                name,
                Parameter.KEYWORD_ONLY,
                default=False if name in ("watch", "force") else None,
                annotation=kind,
            )
            for name, kind in shared.items()
        ]
        vars(invoke)["__signature__"] = Signature(parameters)
        return invoke

    return decorate
