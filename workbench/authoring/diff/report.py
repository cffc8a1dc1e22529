"""The entry point of `diff`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from workbench.authoring.diff.baseline import find_baseline
from workbench.authoring.diff.breaks import BreakChanges, changed_breaks
from workbench.authoring.diff.file_edits import changed_files, file_edits
from workbench.authoring.diff.firings import EditEffects, compare_firings
from workbench.pipeline.batch import FileResult
from workbench.pipeline.runner import Runner

if TYPE_CHECKING:
    from workbench.authoring.diff.outlines import OutlineDiff
    from workbench.models.store import Models


@dataclass(frozen=True)
class WorkspaceDiff:
    """How a workspace differs from an earlier state, and what that does to some texts."""

    against: str
    """The name of the earlier state."""
    files: list[str]
    """The rule files and lexicons whose text differs, if only in a comment."""
    edits: list[EditEffects]
    documents: int
    """The number of documents whose firings changed."""
    breaks: list[BreakChanges] | None
    """None if the word lists for sentence breaks are the same."""
    outlines: OutlineDiff | None = None
    """None if they were not asked for, or can't have changed."""


def diff_workspace(
    runner: Runner,
    against: str | None = None,
    outlines: bool = True,
    limit: int | None = None,
    preview: Callable[[WorkspaceDiff], object] | None = None,
    trained: Models | None = None,
) -> WorkspaceDiff:
    """Compare a runner's workspace with an earlier state, on files that should be read with `join_articles`.

    `against` is a folder or a git revision, by default the last trained state. `limit` is the number of
    examples kept for each effect. `preview` is given the result before the outlines, which are slower.
    `trained` are the models whose last training counts, by default the workspace's.
    """
    new = runner.workspace
    new.ruleset  # noqa: B018 - its own mistakes come before those of the earlier state
    baseline = find_baseline(new, against, trained)
    old, words = baseline.workspace, baseline.workspace.reading().words
    edits, documents = compare_firings(runner, old, limit)
    if not edits:  # no text need be analysed, but a mistyped name must not pass for an unchanged text
        list(runner.checked(FileResult(file.name, error=file.error) for file in runner.inputs()))
    reported = {name for effects in edits for name in effects.edit.through}
    others = file_edits(old, new, reported)
    resplit = words != runner.options.words
    old_runner = runner.changed(options=replace(runner.options, words=words))
    diff = WorkspaceDiff(
        baseline.name,
        changed_files(old, new),
        edits + [EditEffects(edit, []) for edit in others],
        len(documents),
        changed_breaks(old_runner, runner, limit) if resplit else None,
    )
    if preview:
        preview(diff)
    everywhere = not old.analyses_like(new) or any(edit.affects_outlines for edit in others)
    if not outlines or not (documents or everywhere):
        return diff
    from workbench.authoring.diff.outlines import compare_outlines

    return replace(
        diff, outlines=compare_outlines(old_runner, runner, old, None if everywhere else documents)
    )
