"""`workbench search`: a concordance, a sample, or a table or plot of counts."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, TextIO

import typer

from workbench.cli import options
from workbench.cli.printing import print_error, print_note, refuse_if
from workbench.cli.running import Run
from workbench.cli.win32 import expand_wildcards
from workbench.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.authoring.search.concordance import Concordance
    from workbench.authoring.search.query import Query
    from workbench.pipeline.runner import Runner
    from workbench.pipeline.workspace import Workspace
    from workbench.views.counts import SearchSummary

EXAMPLE = """workbench search '((:surf "なぜ") (:pos "名詞" +))' corpora"""

_for_hits = partial(typer.Option, rich_help_panel="A concordance")
_for_counts = partial(typer.Option, rich_help_panel="Counts")
_FILES_AT_A_TIME = 50
_COLLOCATES = 30
"""How many collocates the screen shows without --limit."""


@options.command(options.FILE_OPTIONS, Literal["text", "json", "csv", "tsv", "xlsx", "svg"])
def search(
    run: Run,
    arguments: Annotated[
        list[str],
        typer.Argument(
            metavar="PATTERN FILE...",
            help="The :in part of a rule, or plain text; then files or folders.",
            show_default=False,
        ),
    ],
    pattern_file: Annotated[
        Path | None, typer.Option("--pattern-file", "-p", metavar="FILE", help="Read PATTERN from this file.")
    ] = None,
    rule: Annotated[
        list[str] | None,
        typer.Option(
            "--rule", "-r", metavar="NAME", help="A rule, entry, class or label, in place of PATTERN."
        ),
    ] = None,
    layer: Annotated[
        str | None, typer.Option(metavar="NAME", help="Labelled phrases or segments, in place of PATTERN.")
    ] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="Only hits with this value, or with != without it."),
    ] = None,
    sample: Annotated[
        int | None, _for_hits(min=1, metavar="N", help="Draw N hits at random from all files.")
    ] = None,
    seed: Annotated[int | None, _for_hits(min=0, metavar="S", help="The sample's seed. Default: 0.")] = None,
    evenly: Annotated[
        list[str] | None, _for_hits(metavar="KEY", help="Draw as many for each value of a key.")
    ] = None,
    sort: Annotated[
        list[str] | None, _for_hits(metavar="KEY", help="Sort by left, right, text or any key.")
    ] = None,
    show: Annotated[list[str] | None, _for_hits(metavar="KEY", help="Add a column, such as speaker.")] = None,
    context: Annotated[
        int | None, _for_hits(min=1, max=1000, metavar="N", help="Characters on each side.")
    ] = None,
    by: Annotated[
        list[str] | None,
        _for_counts(
            metavar="KEY",
            help="Count by text, a field (:org), a capture (?x), a neighbour (R1:pos, head:org) or a column.",
        ),
    ] = None,
    wide: Annotated[bool, _for_counts("--wide", help="A column for each value of the last --by.")] = False,
    totals: Annotated[bool, _for_counts("--total", help="Give the totals alone.")] = False,
    contrast: Annotated[
        str | None,
        _for_counts(
            metavar="KEY[=VALUE]",
            help="Contrast the values of a key, or one such as speaker=A with the rest.",
        ),
    ] = None,
    against: Annotated[
        str | None, _for_counts(metavar="VALUE", help="The other part of the contrast.")
    ] = None,
    per: Annotated[
        Literal["sentence", "morpheme"] | None,
        _for_counts(
            help="The contrast's unit. Default: sentence for positions and sentence edges, else morpheme."
        ),
    ] = None,
    collocates: Annotated[
        bool, _for_counts("--collocates", help="The words near the hits, by logDice and MI.")
    ] = False,
    window: Annotated[
        str | None, _for_counts(metavar="N|L,R", help="Morphemes beside a hit. Default: 3.")
    ] = None,
    plot: Annotated[bool, _for_counts("--plot", help="Draw where the hits fall in each text.")] = False,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only the first hits or rows.")
    ] = None,
) -> None:
    """Find a pattern, a rule's firings or plain text: in context, sampled, counted or contrasted."""
    from workbench.authoring.search.concordance import Concordance
    from workbench.authoring.search.keys import is_sentence_key
    from workbench.authoring.search.sampling import Sample

    sort, show, by, evenly, plot = sort or [], show or [], by or [], evenly or [], plot or run.form == "svg"
    counting = bool(by or totals or contrast or collocates or plot)
    refuse_if(
        counting and (sort or show or context),
        "--sort, --show, --context",
        "they are for a concordance, not for counts",
    )
    refuse_if(counting and sample, "--sample", "it is not for counts. To draw by a key, write --evenly KEY")
    refuse_if(not sample and (evenly or seed is not None), "--seed, --evenly", "they need --sample")
    refuse_if(against is not None and not contrast, "--against", "it needs --contrast")
    refuse_if(window and not collocates, "--window", "it needs --collocates")
    refuse_if(collocates and (contrast or totals), "--collocates", "it takes no --contrast or --total")
    refuse_if(
        plot and (by or totals or contrast or collocates),
        "--plot, SVG",
        "a plot shows where the hits fall, and takes no other count. "
        "Narrow it with --where, or save the counts as .xlsx",
    )
    is_two_way = len(by) > 1 and not (contrast or collocates or run.as_json)
    refuse_if(
        wide and not is_two_way,
        "--wide",
        "it is for a table by two keys: --by ROWS --by COLUMNS, and not for JSON",
    )
    divides = (key := (contrast or "").partition("=")[0]) and is_sentence_key(key)
    refuse_if(contrast and not divides, "--contrast", "name a key of sentences, such as boundary or speaker")
    are_conditions = all(re.match(".+[=＝]", condition) for condition in where or ())
    refuse_if(not are_conditions, "--where", "write KEY=VALUE or KEY!=VALUE")
    query, files = _query(arguments, pattern_file, rule, layer)
    query, runner = replace(query, where=tuple(where or ())), run.runner(expand_wildcards(files))
    run.inputs += filter(None, [pattern_file])
    with run.destination() as out:
        if not counting:
            context = context or (run.screen.width // 2 if run.form == "text" else None)
            drawn = Sample(sample, seed or 0, evenly) if sample else None
            concordance = Concordance.of(query, run.workspace, run.form, show, context, sort, limit, drawn)
            _write_hits(run, runner, concordance, out)
            return
        from workbench.authoring.search.collocates import find_collocates
        from workbench.authoring.search.frequency import contrast_hits, count_hits
        from workbench.authoring.search.positions import locate_hits

        summary: SearchSummary
        if plot:
            summary = locate_hits(runner, query, limit)
        elif collocates:
            summary = find_collocates(
                runner, query, by, window, limit or (_COLLOCATES if run.form == "text" else None)
            )
        elif contrast:
            summary = contrast_hits(runner, query, contrast, against, by, per, limit)
        else:
            summary = count_hits(runner, query, by, None if wide else limit)
        _write_summary(run, query, summary, wide, limit, out)


def _write_hits(run: Run, runner: "Runner", concordance: "Concordance", out: TextIO) -> None:
    form = run.form
    if form == "json":
        lines = _json_lines(runner, concordance)
        while chunk := "".join(islice(lines, _FILES_AT_A_TIME)):
            out.write(chunk)
        return
    population: list[int] = []
    chunks = concordance.stream(runner, population.append)
    if form == "text":
        from workbench.views.concordance import write_hits

        is_mixed = bool(concordance.sort or concordance.sample)
        total = write_hits(chunks, concordance.show, is_mixed, run.screen, out)
    else:
        from workbench.views.hit_sheets import write_sheet

        total = write_sheet(chunks, concordance, runner.options, form, run.output, out)
    if concordance.sample and total:
        print_note(f"{total:,} of {population[0]:,} hits, drawn with --seed {concordance.sample.seed}")
    elif form == "text":
        print_note(f"{'The first ' * (total == concordance.limit)}{total:,} hit{'s' * (total != 1)}")
    if not total:
        _explain_none(concordance.query, run.workspace)


def _write_summary(
    run: Run, query: "Query", summary: "SearchSummary", wide: bool, limit: int | None, out: TextIO
) -> None:
    from workbench.authoring.search.frequency import MOST_CELLS, FrequencyTable
    from workbench.authoring.search.positions import HitPositions
    from workbench.views.counts import summary_record, summary_table, wide_table
    from workbench.views.frequency import summary_lines, wide_lines
    from workbench.views.positions import position_svg
    from workbench.views.spreadsheets import write_table

    table = summary if isinstance(summary, FrequencyTable) else None
    if table and query.where and not table.total.hits:
        _explain_none(query, run.workspace)
    if table and not (table.has_zeros or limit):
        print_note(f"Values without hits have no row, since there would be over {MOST_CELLS:,}.")
    if run.form == "svg" and isinstance(summary, HitPositions):
        out.write(position_svg(summary))
    elif run.form in ("text", "json"):
        lines = wide_lines(table, limit, run.screen) if table and wide else summary_lines(summary, run.screen)
        out.write(run.render(summary_record(summary) | {"errors": run.errors}, lines))
    else:
        write_table(out, run.form, *(wide_table(table, limit) if table and wide else summary_table(summary)))


def _query(
    arguments: list[str], file: Path | None, names: list[str] | None, layer: str | None
) -> tuple["Query", list[str]]:
    from workbench.authoring.search.query import Query
    from workbench.rules.loading import read_source

    refuse_if(
        sum(map(bool, (file, names, layer))) > 1, "--pattern-file, --rule, --layer", "give only one of them"
    )
    if names or layer:
        return Query(names=tuple(names or ()), layer=layer), arguments
    if file:
        return Query(pattern=read_source(file, str(file)), origin=str(file)), arguments
    refuse_if(len(arguments) < 2, "PATTERN FILE...", "give a pattern, and then files or folders")
    return Query.of(arguments[0]), arguments[1:]


def _explain_none(query: "Query", workspace: "Workspace") -> None:
    if problems := query.warnings(workspace):
        print_error(WorkbenchError(*problems))
    elif query.where:
        print_note(
            f"To see the values that the hits have, write --by {query.condition_keys[0]} in place of --where."
        )
    elif query.text and re.search("[|｜]", query.text):
        choices = " ".join(f'"{choice}"' for choice in re.split("[|｜]", query.text))
        print_note(f"That was plain text. For any one of several: (:text ({choices}))")
    elif query.text and query.text.isascii():
        print_note(f"That was plain text. For a rule, class or label, write --rule {query.text}.")
    elif query.text:
        print_note(
            f"Text must begin and end on morpheme edges. Inside a morpheme: (:surf /.*{query.text}.*/)"
        )


def _json_lines(runner: "Runner", concordance: "Concordance") -> Iterator[str]:
    """Yield one object for each file, so --sort and --limit hold within each. A sample is of all files."""
    from workbench.authoring.search.concordance import EFFORT
    from workbench.authoring.search.hits import Hits
    from workbench.views.records import json_line

    files: list[tuple[str, WorkbenchError | None]] = []

    def file_hits() -> Iterator[Hits]:
        for result in runner.checked(runner.run(concordance, EFFORT)):
            files.append((result.name, result.error))
            yield Hits({}) if result.value is None else result.value

    checked = concordance.checked(file_hits())
    for index, hits in enumerate(concordance.sample.draw(checked)[0] if concordance.sample else checked):
        name, error = files[index]
        records = []
        if len(hits):
            hits = hits.sorted(concordance.sort)[: concordance.limit]
            is_whole_file = hits.columns["document"][0] == hits.columns["file"][0]
            records = hits.records(without=["file", *["document"] * is_whole_file])
        yield json_line({"file": name, "error": str(error)} if error else {"file": name, "hits": records})
