"""The `trace` command."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from workbench.cli import options
from workbench.cli.exporting import write_each
from workbench.cli.printing import print_note, refuse_if
from workbench.cli.running import Run
from workbench.views.writers import TraceFormat

EXAMPLE = "workbench trace --text なぜ物価が上がるのでしょうか。"

_ask = partial(typer.Option, rich_help_panel="Ask why")
_WHY = "Why this rule, entry, class or label misses. In --text, 【】 marks where it should fire."


@options.command(options.FILE_OPTIONS, TraceFormat, watchable=True)
def trace(
    run: Run,
    files: options.OptionalFiles = None,
    text: options.Text = None,
    rules: Annotated[Path | None, typer.Option(metavar="FILE", help="Run only this file's rules.")] = None,
    rule: options.Rules = None,
    sentence: Annotated[
        list[int] | None, typer.Option(min=1, metavar="N", help="Show only this sentence of each document.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Show the building blocks and light features too.")
    ] = False,
    why: Annotated[str | None, _ask(metavar="NAME", help=_WHY)] = None,
    boundary: Annotated[
        list[int] | None,
        _ask(min=1, metavar="N", help="Why there is a boundary before this sentence, or none."),
    ] = None,
    phrase: Annotated[
        list[int] | None, _ask(min=1, metavar="N", help="Why this phrase of the outline was chosen.")
    ] = None,
    candidate: Annotated[
        list[str] | None, _ask(metavar="TEXT", help="Why this wording became a phrase, or didn't.")
    ] = None,
    label: Annotated[
        str | None, _ask(metavar="NAME", help="Why this classifier of yours gave each item its class.")
    ] = None,
    count: Annotated[int | None, _ask(min=1, metavar="N", help="As given to outline.")] = None,
    detail: Annotated[int, _ask(min=-3, max=3, metavar="N", help="As given to outline.")] = 0,
) -> None:
    """Show which rules and lexicon entries fired on each sentence, what they wrote, and what lost."""
    decisions = boundary or [], phrase or [], candidate or []
    is_about_rules = why is not None or rules or rule
    refuse_if(
        label is not None and (any(decisions) or is_about_rules),
        "--label",
        "it takes only --sentence and --all",
    )
    refuse_if(
        any(decisions) and is_about_rules,
        None,
        "a decision comes of all the rules, so it takes no --why, --rules or --rule",
    )
    refuse_if(
        (count or detail) and not any(decisions),
        None,
        "--count and --detail go with --boundary, --phrase or --candidate",
    )
    asks_why = why is not None or any(decisions) or label is not None
    refuse_if(
        asks_why and run.form not in ("text", "json"), "--format", "an explanation is written as text or json"
    )
    from workbench.cli import jobs
    from workbench.pipeline.tracing import TraceFilter
    from workbench.views import explanations

    runner, workspace = run.runner(files, text), run.workspace
    run.inputs += filter(None, [rules])
    shown = TraceFilter(None, tuple(rule or ()), tuple(sentence or ()), everything, list_quiet=run.as_json)
    shown = shown.with_rule_file(rules, workspace)
    shown.ruleset(workspace)  # a mistake in the rules is reported once, before any text is read
    if why is not None:
        runner, explain = explanations.why_not(runner, shown, why)
    elif label is not None:
        runner, explain, notes = explanations.why_classified(runner, shown, label)
        print_note(*notes)
    else:
        explain = explanations.WhyDecided(shown, *decisions, count, detail)
    job = partial(jobs.explanations, explain) if asks_why else partial(jobs.traces, shown)
    write_each(run, runner, partial(job, run.form, run.screen), 10, "firings")
