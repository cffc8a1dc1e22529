"""Arranges an outline's phrases under its headings, for the terminal, Markdown and the HTML page alike."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from workbench.corpus.outline import Outline, Phrase


@dataclass
class PhraseNode:
    """A phrase with its number in the outline, from 1, and the phrases listed under it."""

    number: int
    phrase: Phrase
    children: list[PhraseNode] = field(default_factory=list)
    merged: list[int] = field(default_factory=list)
    """The numbers of the later phrases of its segment that only repeat it."""


@dataclass
class SegmentNode:
    """The phrases listed under a segment's heading."""

    children: list[PhraseNode] = field(default_factory=list)
    merged: list[int] = field(default_factory=list)
    """The numbers of the phrases that only repeat the heading, which stands for them."""


def outline_tree(outline: Outline, full: bool = False) -> list[SegmentNode]:
    """Return a node for each segment, with at most two levels of phrases, or with `full` all their nesting.

    Either way, each phrase is listed once or merged into the line that it repeats, in the order of the text.
    """
    segments = [SegmentNode() for _ in outline.segments]
    shown: dict[tuple[int, str], SegmentNode | PhraseNode] = {
        (index, _folded(segment.title or "")): segments[index]
        for index, segment in enumerate(outline.segments)
    }
    containers: list[list[PhraseNode]] = []  # for each phrase, the list that takes its children
    for index, (phrase, (segment, parent)) in enumerate(
        zip(outline.phrases, outline.placements, strict=True)
    ):
        siblings = segments[segment].children if parent is None else containers[parent]
        wording = segment, _folded(phrase.text)
        if not full and wording in shown:
            shown[wording].merged.append(index + 1)
            containers.append(siblings)
        else:
            siblings.append(PhraseNode(index + 1, phrase))
            shown[wording] = siblings[-1]
            containers.append(siblings[-1].children)
    if not full:
        for node in segments:
            node.children = _two_levels(node.children)
    return segments


def walk(nodes: list[PhraseNode], depth: int = 0) -> Iterator[tuple[int, PhraseNode]]:
    """Yield each node and all that are under it in text order, with their depths."""
    for node in nodes:
        yield depth, node
        yield from walk(node.children, depth + 1)


def _two_levels(nodes: list[PhraseNode]) -> list[PhraseNode]:
    """Return the nodes with all that is under each as its children, side by side."""
    leading = []
    # A phrase that holds all the others groups nothing that the heading doesn't.
    while len(nodes) == 1:
        leading.append(replace(nodes[0], children=[]))
        nodes = nodes[0].children
    for node in nodes:
        node.children = [replace(inner, children=[]) for _, inner in walk(node.children)]
    return leading + nodes


def _folded(text: str) -> str:
    """Return a text without differences of width, case and spacing."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())
