"""`workbench coverage`: what the rules do on a corpus."""

from typing import Annotated, Literal

import typer

from workbench.cli import options
from workbench.cli.printing import print_note, refuse_if
from workbench.cli.running import Run

EXAMPLE = "workbench coverage corpora --rule conjunction --sort opens"

Order = Literal["hits", "wins", "lost", "time", "opens", "closes", "phrase", "file"]

SHOWN = 20


@options.command(options.FILE_OPTIONS, Literal["text", "json", "csv", "tsv"])
def coverage(
    run: Run,
    files: options.CorpusFiles = None,
    rule: options.Rules = None,
    sort: Annotated[Order, typer.Option(help="The order of the table.")] = "hits",
    everything: Annotated[bool, typer.Option("--all", help="Cut no list short.")] = False,
    propose: Annotated[bool, typer.Option("--propose", help="Print only the proposed lexicon.")] = False,
) -> None:
    """Show what each rule and entry does on a corpus, which are dead, and which cues the lexicons lack."""
    from workbench.authoring.coverage.report import measure_coverage, propose_cues
    from workbench.views import coverage as view
    from workbench.views.spreadsheets import write_table

    refuse_if(
        propose and (run.form != "text" or rule),
        "--propose",
        "it prints a lexicon, so it takes no --format or --rule",
    )
    runner = run.runner(run.corpus_files(files)).changed(join_articles=True)
    with run.destination() as out:
        if propose:
            from workbench.views.drafts import lexicon_text

            cues = propose_cues(runner)
            if cues and cues.rules:
                out.write(lexicon_text(cues))
            else:
                print_note("Nothing to propose." if cues else "Proposals need labelled boundaries.")
        elif run.form in ("csv", "tsv"):
            write_table(
                out, run.form, *view.usage_table(measure_coverage(runner, rule or (), sort, False).rules)
            )
        else:
            report = measure_coverage(runner, rule or (), sort)
            lines = view.coverage_lines(report, None if everything else SHOWN, run.screen)
            out.write(run.render(view.coverage_record(report) | {"errors": run.errors}, lines))
