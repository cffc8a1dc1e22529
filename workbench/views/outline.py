"""An outline as a tree of segments and phrases, and one phrase's passage."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest

from workbench.corpus.corpus import Document
from workbench.corpus.outline import Outline
from workbench.errors import input_error
from workbench.views.console import Screen
from workbench.views.lines import Line, counted, width, wrapped
from workbench.views.prose import time_stamp
from workbench.views.tree import PhraseNode, outline_tree

_Node = tuple[Line, list["_Node"]]


def outline_lines(document: Document, outline: Outline, screen: Screen, full: bool = False) -> Iterator[Line]:
    """Yield the tree of segments and of phrases, numbered for --phrase. `full` shows all their nesting."""
    counts = f"{counted(len(document), 'sentence')}, {counted(len(outline.segments), 'segment')}"
    yield from wrapped(
        [(document.address, "bold"), (f"  {counts}, {counted(len(outline.phrases), 'phrase')}", "dim")],
        0,
        screen,
    )

    def phrase_nodes(nodes: list[PhraseNode]) -> Iterator[_Node]:
        for node, following in zip_longest(nodes, nodes[1:]):
            phrase = node.phrase
            runs_on = following is not None and following.phrase.sentence in phrase.passage and not full
            extent = _extent(document, phrase.passage, phrase.sentence, runs_on)
            line = [(f"[{node.number}] ", "yellow"), (phrase.text, ""), *_numbers(node.merged), extent]
            yield line, [*phrase_nodes(node.children)]

    segments: list[_Node] = []
    for segment, node in zip(outline.segments, outline_tree(outline, full), strict=True):
        extent = _extent(document, segment.sentences, segment.sentences.start)
        heading = [(segment.title or "(untitled)", "bold cyan"), *_numbers(node.merged), extent]
        segments.append((heading, [*phrase_nodes(node.children)]))
    yield from _branches(segments, "", screen)


def passage_lines(document: Document, outline: Outline, number: int, screen: Screen) -> Iterator[Line]:
    """Yield the phrase with that number, from 1, and the sentences of its passage."""
    if not 1 <= number <= len(outline.phrases):
        remedy = (
            f"The outline has {counted(len(outline.phrases), 'phrase')}; run without --phrase to see them."
        )
        raise input_error(f"there is no phrase {number}", remedy, document.address)
    phrase = outline.phrases[number - 1]
    extent = _extent(document, phrase.passage, phrase.sentence)
    yield from wrapped([(f"[{number}] ", "yellow"), (phrase.text, "bold"), extent], 0, screen)
    for sentence in phrase.passage:
        start, end = document.bounds[sentence : sentence + 2]
        low, high = (phrase.start, phrase.end) if sentence == phrase.sentence else (end, end)
        yield [
            (document.body[start:low], ""),
            (document.body[low:high], "bold underline"),
            (document.body[high:end], ""),
        ]


def _numbers(phrases: list[int]) -> Line:
    return [(f" [{number}]", "yellow") for number in phrases]


def _branches(nodes: list[_Node], guides: str, screen: Screen) -> Iterator[Line]:
    for index, (line, children) in enumerate(nodes):
        fork, onward = ("└── ", "    ") if index == len(nodes) - 1 else ("├── ", "│   ")
        narrower = Screen(max(screen.width - width([(guides + fork, "")]), 20))
        *wording, extent = line
        *rows, last = wrapped(wording, 0, narrower)
        fits = width([*last, extent]) <= narrower.width  # numbers and times are not broken
        rows += [[*last, extent]] if fits else [last, *wrapped([extent], 0, narrower)]
        for row, piece in enumerate(rows):
            yield [(guides + (onward if row else fork), "dim"), *piece]
        yield from _branches(children, guides + onward, screen)


def _extent(document: Document, sentences: range, timed: int, runs_on: bool = False) -> tuple[str, str]:
    """Return the sentences' numbers, or only the first if they run on, and the time of sentence `timed`."""
    numbers = f"{sentences.start + 1}-{sentences.stop}" if len(sentences) > 1 else str(sentences.stop)
    time = time_stamp(document, timed)
    return "  " + (f"from {sentences.start + 1}" if runs_on else numbers) + (time and f" at {time}"), "dim"
