"""The one reader: a file or a string to documents, with their labels if they have any."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

import numpy as np

from workbench.analysis.sentences.break_words import BreakWords
from workbench.corpus.corpus import Document
from workbench.corpus.layers import Spans
from workbench.corpus.mapped_text import MappedText
from workbench.corpus.outline import AUTHOR_HEADINGS
from workbench.errors import WorkbenchError
from workbench.readers.decoding import decode
from workbench.readers.formats import format_of, of_string, read_mapped, read_split
from workbench.readers.input_file import InputFile
from workbench.readers.validation import GZIPPED, JSON_LINES, MARKDOWN, gunzip, screen_bytes, screen_text

TYPED = "<text>"
"""The name of a text that was given as a string."""

_LONGEST_HEADING = 120  # characters, beyond which it is a paragraph in a heading's style
_PHRASE_LABEL = re.compile(r"[\]］][{｛]\s*[-+=＋－＝}｝\d]")
_SECTION = re.compile(r"(?:\A|[\r\n])[^\S\r\n]*[#＃]{2}(?![#＃])")
_FRONT_MATTER = re.compile(r"\s*[-－ー]{3,}[^\S\r\n]*[\r\n]")


@dataclass(frozen=True)
class ReadingOptions:
    """How a command or a call of the API asked for its files to be read."""

    encoding: str | None = None
    column: str | None = None
    """The name or number of a table's text column. By default, the one with the most Japanese prose."""
    input_format: str | None = None
    """One of `formats.FORMAT_NAMES`. By default, each file's name and content tell."""
    labelled: bool | None = None
    """Whether Markdown files and tables hold labels. By default, each file's content tells."""
    words: BreakWords = field(default_factory=BreakWords)
    whole_rows: bool = False
    """Whether each row of a table must have sentences of its own, even if it is a caption or a lone tag."""


DEFAULTS = ReadingOptions()


def read_documents(
    name: str, data: bytes, options: ReadingOptions = DEFAULTS, in_corpora: bool = False
) -> list[Document]:
    """Return the documents of a file, of which there is at least one.

    `in_corpora` says that the file is in a workspace's `corpora/`, where Markdown headings are labels.
    """
    if name.lower().endswith(GZIPPED):
        data = gunzip(name, data)
        options = replace(options, input_format=options.input_format or name.lower().split(".")[-2])
    if not name.lower().endswith(JSON_LINES):
        screen_bytes(name, data)
    documents = None if options.input_format else _read_labelled(name, data, options, in_corpora)
    if documents is None:
        file = InputFile(name, data, options.words, options.encoding, options.column)
        if not (chosen := format_of(file, options.input_format)).has_documents:
            mapped = read_mapped(file, chosen)
            screen_text(name, mapped.text)
            return [_split(name, mapped, options.words)]
        if chosen.name == "table":
            from workbench.readers.tables.documents import read as read_table

            documents = read_table(file, options.labelled, options.whole_rows)
        else:
            documents = read_split(file, chosen)
    screen_text(name, "".join(document.body for document in documents))
    return documents


def read_string(string: str, options: ReadingOptions = DEFAULTS, name: str = TYPED) -> Document:
    """Read a string as a file of that name would be read. It need not be Japanese."""
    return _split(name, of_string(name, string, options.words, options.input_format), options.words)


def _split(name: str, mapped: MappedText, words: BreakWords) -> Document:
    """Return a reader's text in sentences, with a layer for any headings among them."""
    from workbench.analysis.sentences.splitter import split  # a run from the cache splits nothing

    document = split(name, mapped, words)
    if not mapped.headings:
        return document
    marked = np.array(sorted(mapped.headings))
    source_starts, source_ends = document.sentences_in_source()
    firsts, stops = source_starts.searchsorted(marked[:, :2].T)
    starts, ends = document.bounds[firsts], document.bounds[stops]

    def spaced(index: int) -> str:
        """Return a sentence with any space before it in the source."""
        gap = mapped.source[source_ends[index - 1] : source_starts[index]]
        space = "\u3000" if "\u3000" in gap else " " * any(map(str.isspace, gap))
        return space + document.sentence(index)

    # Generators of manuals end each heading with a ¶ that links to it.
    texts = ["".join(map(spaced, span)).rstrip("¶").strip() for span in map(range, firsts, stops)]
    is_heading = (starts < ends) & (ends - starts <= _LONGEST_HEADING) & (starts >= np.append(0, ends[:-1]))
    spans = Spans(starts, ends, texts, {"level": marked[:, 2].tolist()}).take(np.flatnonzero(is_heading))
    return document.with_layers({AUTHOR_HEADINGS: spans})


def _read_labelled(
    name: str, data: bytes, options: ReadingOptions, in_corpora: bool
) -> list[Document] | None:
    """Read JSON Lines or labelled Markdown, and return None for any other file."""
    lower = name.lower()
    if lower.endswith(JSON_LINES):
        from workbench.readers.json_lines import read_json_lines

        return read_json_lines(name, data, options.encoding)
    if options.labelled is False:
        return None
    if lower.endswith(MARKDOWN):
        return _read_labelled_markdown(
            name, decode(data, name, options.encoding), options.labelled, in_corpora
        )
    return None


def _read_labelled_markdown(
    name: str, source: str, asked: bool | None, in_corpora: bool
) -> list[Document] | None:
    """A phrase label shows that a file is labelled. Ordinary Markdown has headings too, so they only may."""
    is_sure = _PHRASE_LABEL.search(source) or (asked and _SECTION.search(source))
    if not is_sure and not (
        (asked or in_corpora) and (_SECTION.search(source) or _FRONT_MATTER.match(source))
    ):
        return None
    from workbench.readers.labelled_markdown.document import read_markdown

    try:
        return [read_markdown(name, source)]
    except WorkbenchError:
        if is_sure:
            raise
        return None
