"""The `init` command, which makes or updates a workspace."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli import options
from workbench.cli.printing import refuse_if
from workbench.cli.running import Run
from workbench.views.console import sanitize
from workbench.views.records import json_line

EXAMPLE = "workbench init my-rules"


@options.command()
def init(
    run: Run,
    target: Annotated[Path | None, typer.Argument(metavar="DIR", help="The workspace's folder.")] = None,
    update: Annotated[
        bool, typer.Option("--update", help="Merge new and changed shipped files into the workspace.")
    ] = False,
    keep_mine: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Settle this file's conflicts with your lines.")
    ] = None,
    take_shipped: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Settle this file's conflicts with the shipped lines."),
    ] = None,
) -> None:
    """Make a workspace with a copy of the rules, lexicons and corpora, or update one. Your edits are kept."""
    from workbench.pipeline.shipped_files import create

    target = target or run.folder
    if update:
        _update(run, target, keep_mine or [], take_shipped or [])
        return
    refuse_if(keep_mine or take_shipped, "--keep-mine, --take-shipped", "they need --update")
    if target is None:
        raise typer.BadParameter("name the folder for the new workspace", param_hint="DIR")
    with run.destination() as out:
        written, present = create(target)
        if run.as_json:
            actions = dict.fromkeys(written, "added") | dict.fromkeys(present, "kept")
            out.writelines(json_line({"file": name, "action": actions[name]}) for name in sorted(actions))
            return
        remark = f", and kept the {len(present)} that were there (--update merges into those)" * bool(present)
        out.write(f"Wrote {len(written)} files to {sanitize(str(target))}{remark}.\n")
        out.write("From that folder, try: workbench outline corpora/example.txt\n")


def _update(run: Run, target: Path | None, keep_mine: list[Path], take_shipped: list[Path]) -> None:
    from workbench.pipeline.updating import Side, update
    from workbench.pipeline.workspace import FOLDERS, Workspace
    from workbench.views.update import update_lines, update_record

    folder = Workspace.locate(target)
    run.inputs += (path for name in FOLDERS for path in (folder / name).rglob("*"))
    with run.destination() as out:
        yours, shipped = ({_name_in(folder, path) for path in paths} for paths in (keep_mine, take_shipped))
        refuse_if(yours & shipped, "--keep-mine, --take-shipped", "a file takes only one of them")
        choices: dict[str, Side] = {name: "yours" if name in yours else "shipped" for name in yours | shipped}
        updates = update(folder, choices)
        if run.as_json:
            out.writelines(json_line(update_record(file_update)) for file_update in updates)
        else:
            out.write(run.render(None, update_lines(updates)))
    if any(file_update.action == "conflict" for file_update in updates):
        raise typer.Exit(1)


def _name_in(folder: Path, path: Path) -> str:
    """Return a file's name within the workspace, given either that or its path from the current folder."""
    resolved = path.parent.resolve() / path.name
    is_inside = resolved.is_relative_to(folder) and resolved.exists()
    return (resolved.relative_to(folder) if is_inside else path).as_posix()
