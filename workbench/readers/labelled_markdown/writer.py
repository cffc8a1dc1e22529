"""Writing a document and its outline as labelled Markdown, for a linguist to correct."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, pairwise

from workbench.analysis.characters import BLANKS
from workbench.corpus.corpus import Document
from workbench.corpus.outline import Outline, Phrase, Segment, title_sentences
from workbench.readers.labelled_markdown.document import EMPHASISED, HEADING, ITEM, RULED
from workbench.readers.labelled_markdown.front_matter import write_front_matter
from workbench.readers.labelled_markdown.marks import (
    escaped,
    sentence_ends,
)
from workbench.readers.labelled_markdown.speakers import speaker_prefixes

_LINE_BREAK = re.compile("[\r\n\x85\u2028\u2029]")


def write_markdown(document: Document, outline: Outline) -> str:
    """Return a document with its outline as labelled Markdown. Reading that gives both back.

    A sentence that is its segment's title is written only as the label, which it would otherwise give away.
    """
    in_titles = title_sentences(document, outline)
    numbers = list(accumulate((index not in in_titles for index in range(len(document))), initial=0))
    sentences = [_LINE_BREAK.sub(" ", sentence) for sentence in document.sentences()]
    ends = sentence_ends(sentences)
    marked = defaultdict(list)
    for phrase in sorted(outline.phrases, key=lambda phrase: (phrase.start, -phrase.end)):
        marked[phrase.sentence].append(phrase)
    metadata = {
        name: values[0] for name, values in document.columns.items() if len(set(values)) == 1 and values[0]
    }
    declared, prefixes = speaker_prefixes(document, sentences)
    lines = write_front_matter(metadata | declared)
    for segment in outline.segments:
        title = re.sub(r"(?<![^\s])[#＃]", r"\\\g<0>", _LINE_BREAK.sub(" ", escaped(segment.title or "")))
        lines += [""] * bool(lines) + [f"## {title}".rstrip()]
        written = [index for index in segment.sentences if index not in in_titles]
        for index in written:
            lines += [""] * bool(document.paragraphs[index] and index > written[0])
            line = _marked(
                sentences[index],
                int(document.bounds[index]),
                marked.get(index, []),
                ends[index],
                partial(_label, segment, numbers),
            )
            lines.append(_not_markup(escaped(prefixes[index]) + line))
    return "".join(f"{line}\n" for line in lines)


def _marked(
    wording: str,
    offset: int,
    phrases: Sequence[Phrase],
    ends: Sequence[tuple[int, int]],
    label: Callable[[Phrase, str], str],
) -> str:
    before: defaultdict[int, str] = defaultdict(str)
    stops: list[int] = []
    for phrase in phrases:
        start, end = phrase.start - offset, phrase.end - offset
        end = min([end, *(stop for stop in stops if stop > start)])  # brackets can nest but not cross
        stops.append(end)
        before[start] += "["
        before[end] = f"]{{{label(phrase, wording[start:end])}}}{before[end]}"
    for mark, _ in ends:
        before[mark] += "\\"
    return "".join(
        before[start] + escaped(wording[start:end])
        for start, end in pairwise(sorted({0, *before, len(wording) + 1}))
    ).strip(BLANKS)


def _not_markup(line: str) -> str:
    is_markup = ITEM.match(line) or any(form.fullmatch(line) for form in (HEADING, RULED, EMPHASISED))
    return "\\" * bool(is_markup) + line


def _label(segment: Segment, numbers: Sequence[int], phrase: Phrase, wording: str) -> str:
    """Return a phrase's passage and paraphrase. `numbers` counts the written sentences before each."""
    first, last = (
        numbers[phrase.passage.start] - numbers[phrase.sentence],
        numbers[phrase.passage.stop] - numbers[phrase.sentence] - 1,
    )
    reach = "" if phrase.passage == segment.sentences else f"{first:+} {last:+}" if first else f"{last:+}"
    return (
        reach
        if phrase.text == wording
        else f"{reach} = {_LINE_BREAK.sub(' ', escaped(phrase.text))}".lstrip()
    )
