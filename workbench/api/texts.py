"""The calls that analyse texts: outline, tokens, trace, why and corpus."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal, Unpack

from workbench.api.base import File, InputOptions, Names, OpenWorkspace, as_tuple
from workbench.api.layers import rows
from workbench.api.results import FileOutline, Report, Tokens, Trace
from workbench.corpus.corpus import Corpus
from workbench.pipeline.results import outline_record, trace_record
from workbench.pipeline.runner import Runner
from workbench.pipeline.tracing import TraceFilter
from workbench.pipeline.workspace import Workspace
from workbench.views.console import Screen
from workbench.views.explanations import WhyDecided, why_not
from workbench.views.writers import OutlineWriter, write_tokens, write_trace

Method = Literal["best", "paper", "cohesion"]


class TextCalls(OpenWorkspace):
    """The methods of `Workbench` that analyse texts."""

    def outline(
        self,
        file: File | None = None,
        *,
        text: str | None = None,
        count: int | None = None,
        detail: int = 0,
        method: Method = "best",
        full_tree: bool = False,
        **options: Unpack[InputOptions],
    ) -> FileOutline:
        """Return the topic segments and topic phrases of a file, or of the string `text`.

        Args:
            count: The exact number of segments for each document. By default, the model chooses.
            detail: From -3 (coarser) to 3 (finer).
            method: The workspace's model, the two papers' methods, or lexical cohesion alone.
            full_tree: Whether the printed tree, Markdown and HTML nest every phrase under its parent.

        >>> len(bench.outline("corpora/example.txt", count=3).segments)
        3
        """
        job = partial(_outlines, OutlineWriter(method, count, detail, full_tree))
        return next(self._runner_of_one(file, text, options).values(job))

    def outlines(
        self,
        *files: File,
        count: int | None = None,
        detail: int = 0,
        method: Method = "best",
        full_tree: bool = False,
        **options: Unpack[InputOptions],
    ) -> Iterator[FileOutline]:
        """Yield what `outline` gives for each file of some files and folders, far faster than one by one.

        >>> [outline.file for outline in bench.outlines("corpora/example.txt")]
        ['corpora/example.txt']
        """
        job = partial(_outlines, OutlineWriter(method, count, detail, full_tree))
        return self._runner(files, None, options).values(job)

    def tokens(
        self, file: File | None = None, *, text: str | None = None, **options: Unpack[InputOptions]
    ) -> Tokens:
        """Return the sentences and morphemes of a file or of `text`, and what its reader left out.

        >>> [morpheme["org"] for morpheme in bench.tokens(text="雨が降った。").morphemes]
        ['雨', 'が', '降る', 'た', '。']
        """
        corpus = _read(self._runner_of_one(file, text, options))
        source, tables = (
            corpus.info[0].source,
            (rows(corpus, layer) for layer in ("sentences", "morphemes", "left out")),
        )
        write = partial(write_tokens, corpus, screen=Screen())
        return Tokens(source.name, *tables, source=source.text, _write=write)

    def trace(
        self,
        file: File | None = None,
        *,
        text: str | None = None,
        rule: Names = (),
        sentence: int | Sequence[int] = (),
        rules: File | None = None,
        everything: bool = False,
        **options: Unpack[InputOptions],
    ) -> Trace:
        """Return the rules and lexicon entries that fired on a file or on `text`, and those that lost.

        Args:
            rule: Only these rules, entries, classes or labels.
            sentence: Only the sentences with these numbers, from 1 in each document.
            rules: A rule file to run alone, with the workspace's classes and patterns.
            everything: Whether the chart and the exports show the building blocks, as the lists always do.

        >>> bench.trace(text="なぜ物価が上がるのでしょうか。", rule="phrase").firings[0].output
        '物価が上がる理由'
        """
        runner = self._runner_of_one(file, text, options)
        shown = _trace_filter(runner.workspace, as_tuple(rule), sentence, rules, everything)
        listed = replace(shown, list_quiet=True)
        ruleset = shown.ruleset(runner.workspace)
        corpus = runner.workspace.annotate(_read(runner), ruleset)

        def write(form: str) -> str:
            return write_trace(corpus, listed if form == "json" else shown, form, Screen())

        record = trace_record(corpus, listed.select(corpus)[0])
        return Trace(**record, source=corpus.info[0].source.text, _write=write)

    def why_not(
        self,
        name: str,
        file: File | None = None,
        *,
        text: str | None = None,
        sentence: int | Sequence[int] = (),
        rules: File | None = None,
        **options: Unpack[InputOptions],
    ) -> Report:
        """Return the `firings` of a rule, entry, class or label, and its nearest `misses` with edits.

        In `text`, 【】 marks where it should fire. `sentence` and `rules` are as for `trace`.

        >>> bench.why_not("phrase/reason", text="物価が上がる。")["firings"]
        []
        """
        runner = self._runner_of_one(file, text, options)
        return Report.of_reply(*why_not(runner, _trace_filter(runner.workspace, (), sentence, rules), name))

    def decisions(
        self,
        file: File | None = None,
        *,
        text: str | None = None,
        boundary: int | Sequence[int] = (),
        phrase: int | Sequence[int] = (),
        candidate: Names = (),
        sentence: int | Sequence[int] = (),
        count: int | None = None,
        detail: int = 0,
        **options: Unpack[InputOptions],
    ) -> Report:
        """Return the `boundaries` and `candidates` asked about, each with its features' `contributions`.

        Args:
            boundary: The numbers, from 1, of the sentences before which to explain the gap.
            phrase: The numbers, from 1, of phrases in the outline that `count` and `detail` give.
            candidate: Wordings that became a phrase or didn't, which `sentence` narrows to some sentences.

        >>> bench.decisions("corpora/example.txt", boundary=10)["boundaries"][0]["sentence"]
        10
        """
        runner = self._runner_of_one(file, text, options)
        asked = as_tuple(boundary), as_tuple(phrase), as_tuple(candidate)
        if not any(asked):
            raise TypeError("give boundary=, phrase= or candidate=")
        question = WhyDecided(TraceFilter(sentence_numbers=as_tuple(sentence)), *asked, count, detail)
        return Report.of_reply(runner, question)

    def corpus(
        self,
        *files: File,
        text: str | None = None,
        method: Method | None = "best",
        count: int | None = None,
        detail: int = 0,
        **options: Unpack[InputOptions],
    ) -> Corpus:
        """Return files and folders, or `text`, as one corpus with layers, of which `rows` makes tables.

        It has morphemes, firings, the gold spans of labelled files, and the segments, headings and phrases
        that `outline` gives with `method`, `count` and `detail`. `method=None` leaves those out.

        >>> list(bench.corpus("corpora/example.txt").layers)
        ['morphemes', 'firings', 'segments', 'headings', 'phrases']
        """
        if not files and text is None:
            raise TypeError("give either files or text=")
        runner = self._runner(files, text, options)
        corpus = runner.workspace.annotate(_read(runner))
        if method is None:
            return corpus
        from workbench.tasks.outline.methods import with_outlines

        return with_outlines(corpus, runner.workspace.models, method, count, detail)


def _read(runner: Runner) -> Corpus:
    """Return all of a runner's files as one analysed corpus."""
    return Corpus.concatenate(list(runner.values(lambda corpus, _: [corpus])))


def _outlines(writer: OutlineWriter, corpus: Corpus, workspace: Workspace) -> list[FileOutline]:
    return [
        FileOutline(
            **outline_record(file.documents, outlines),
            source=file.info[0].source.text,
            _write=partial(writer.write, file, outlines, workspace, screen=Screen()),
        )
        for file, outlines in writer.predict(workspace.annotate(corpus), workspace)
    ]


def _trace_filter(
    workspace: Workspace,
    names: tuple[str, ...],
    sentence: int | Sequence[int],
    rules: File | None,
    everything: bool = False,
) -> TraceFilter:
    path = None if rules is None else Path(rules)
    return TraceFilter(None, names, as_tuple(sentence), everything).with_rule_file(path, workspace)
