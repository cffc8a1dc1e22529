"""Markdown's blocks. The parser gives the lines of each, and whatever is not a block's text is markup."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, fence
from markdown_it.token import Token

from workbench.corpus.mapped_text import BREAK, LINE, PARAGRAPH, Heading, MappedText, Removal
from workbench.readers.input_file import InputFile
from workbench.readers.markdown.inline import MARKUP, commonmark, without_inline_markup

_KEY = r"""(?:["']?[A-Za-z_][\w. -]*+["']? *+[:=：].*+|[^\s:。]{1,40}+:(?: [^\n。]*+)?|\[.*\])\n"""
_FRONT_MATTER = re.compile(
    rf"\s*+(---|\+\+\+)[ \t]*+\n(?:#.*+\n)*+{_KEY}"
    rf"(?:{_KEY}|(?:[ \t#\]]|- ).*+\n|\n++(?:#.*+\n)*+(?={_KEY}|[ \t]|\1))*+(?:\1|\.\.\.)[ \t]*+$",
    re.M | re.A,
)
_DISPLAY_FORMULA = re.compile(
    r"(?:\$\$(?:[^$\n]|\n(?!\n)){1,5000}+\$\$|\\begin\{([a-z]++\*?)\}(?s:.){1,5000}?\\end\{\1\}"
    r"|\\\[\n(?s:.){1,5000}?\\\])(?: *+\(\w++\)| *+\{#[\w:-]++\})?[ \t]*+$",
    re.M,
)
_LOOSE_HEADING = (
    r"#{1,6}+\u3000|#{2,6}+(?=[^\0-\x7f])|#(?=[^\0-\x7f][^\s#。]*+$)"
    r"|(?:＃{2,6}+[ \u3000]?+|＃[ \u3000])(?=[^\n＃。]++$)"
)
_LOOSE_HEADING_LINE = re.compile(rf"^({_LOOSE_HEADING}).++", re.M)
_LINE_MARKER = re.compile(
    r"\[[ xX]\] |\[\^[^\]\s]++\]:|\[![A-Za-z]++\]|:::++ *+(?:\{.*\}|[A-Za-z]++(?: [a-z]++$)?|$)"
    rf"|(?P<heading>{_LOOSE_HEADING})",
    re.M,
)
"""What common dialects put at the head of a line: task boxes, footnotes, callouts, and loose headings."""
_FOOTNOTE_LABEL = re.compile(r"\[\^[^\]\s]{1,50}+\]:")
_INDENTED_PROSE = re.compile(r"^[ \t]*+(?:[-*+] |\d++\. )?[^\0-\x7f]|^[ \t]*+\w[^\n#/]*。$", re.M)
_ROW_START = re.compile(r"(?:[ \t>]|[-*+] (?=\|))*+")
_CELL = re.compile(r"(?:\\.|[^|\n])++")
_BETWEEN_ESCAPED_BARS = re.compile(r"(?:(?!\\\|).)++")  # a cell escapes its bars even in a code span
_LEFT_OUT = {"fence": "code block", "code_block": "code block", "formula": "formula"}


def read(file: InputFile) -> MappedText:
    """Return the text of a Markdown file, with offsets that index the file."""
    document = file.mapped
    if front_matter := _FRONT_MATTER.match(document.text):
        document = document.edited([(*front_matter.span(), "")], "front matter")
    parser, tokens = _parser(), list[Token]()
    environment = {"footnotes": set(_FOOTNOTE_LABEL.findall(document.text))}
    parser.block.parse(document.text, parser, environment, tokens)
    document = document.with_headings(_headings(document.text, tokens))
    return without_inline_markup(document.without(_block_markup(document.text, tokens)), environment)


def _headings(text: str, tokens: list[Token]) -> Iterator[Heading]:
    """Yield the headings outside lists and quotations. Sentences above a ruled line are none."""
    line_starts = [0, *accumulate(len(line) + 1 for line in text.split(LINE))]
    for opening, inline in pairwise(tokens):
        if opening.map and not opening.level and opening.type in ("heading_open", "paragraph_open"):
            start, end = line_starts[opening.map[0]], line_starts[opening.map[1]] - 1
            if opening.type == "paragraph_open":
                for loose in _LOOSE_HEADING_LINE.finditer(text, start, end):
                    yield *loose.span(), len(loose[1].rstrip())
            elif "#" in opening.markup or "。" not in inline.content:
                yield start, end, int(opening.tag[1])


def _block_markup(text: str, tokens: list[Token]) -> Iterator[Removal]:
    position, separator = 0, ""
    for start, end, before, reason in [*_contents(text, tokens), (len(text), len(text), "", "")]:
        if start < position:
            continue
        new = max(separator, before) if position else ""
        if text[position:start] != new:
            yield position, start, new, MARKUP
        if reason:
            yield start, end, "", reason
        position, separator = end, PARAGRAPH if reason else ""


def _contents(text: str, tokens: list[Token]) -> Iterator[tuple[int, int, str, str]]:
    """Yield the span of each line or cell, the separator before it, and any reason to leave it out."""
    line_starts = [0, *accumulate(len(line) + 1 for line in text.split(LINE))]
    deepest, in_table = _parser().options["maxNesting"] - 1, False
    for token in tokens:
        in_table = token.type == "table_open" or (in_table and token.type != "table_close")
        if not token.map:
            continue
        start, end = line_starts[token.map[0]], line_starts[token.map[1]] - 1
        if token.type == "tr_open":
            prefix = _ROW_START.match(text, start, end)
            for cell in _CELL.finditer(text, prefix.end() if prefix else start, end):
                for number, piece in enumerate(_BETWEEN_ESCAPED_BARS.finditer(text, *cell.span())):
                    yield *piece.span(), "" if number else BREAK, ""
        elif token.type == "table_open":
            yield start, start, PARAGRAPH, ""
        elif token.type in _LEFT_OUT and not (
            token.type == "code_block" and _INDENTED_PROSE.search(token.content)
        ):
            yield start, end, PARAGRAPH, _LEFT_OUT[token.type]
        elif token.content and not in_table:
            yield from _lines(text, token.content, line_starts[token.map[0] : token.map[1] + 1])
        elif token.level >= deepest and token.type in ("blockquote_open", "list_item_open"):
            yield start, end, PARAGRAPH, ""  # the parser looks no deeper


def _lines(text: str, content: str, line_starts: list[int]) -> Iterator[tuple[int, int, str, str]]:
    """Find a block's lines in the file, where they follow the markers of lists and quotations."""
    separator, number = PARAGRAPH, 0
    for line in filter(None, (line.strip(" \t") for line in content.split(LINE))):
        while (start := text.rfind(line, line_starts[number], line_starts[number + 1])) < 0:
            number, separator = number + 1, PARAGRAPH  # a blank line
        end, number = start + len(line), number + 1
        marker = _LINE_MARKER.match(text, start, end)
        is_hard_break = text.startswith("  ", end)
        yield marker.end() if marker else start, end + is_hard_break, PARAGRAPH if marker else separator, ""
        separator = PARAGRAPH if marker and marker["heading"] else LINE


@cache
def _parser() -> MarkdownIt:
    parser = commonmark()
    parser.block.ruler.at("fence", _closed_fence, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    parser.block.ruler.before("table", "formula", _formula, {"alt": ["paragraph"]})
    return parser


def _formula(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    start = state.bMarks[line] + state.tShift[line]
    formula = _DISPLAY_FORMULA.match(state.src, start, state.eMarks[end_line - 1])
    if not formula or "。" in formula[0]:
        return False
    if not silent:
        state.line = line + formula[0].count(LINE) + 1
        state.push("formula", "", 0).map = [line, state.line]
    return True


def _closed_fence(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """Read a code fence. One that is never closed takes a single line, not the rest of the file."""
    if silent or state.level or not fence(state, line, end_line, True):
        return fence(state, line, end_line, silent)
    opening = state.src[state.bMarks[line] : state.eMarks[line]].strip()
    marker = opening[: len(opening) - len(opening.lstrip(opening[0]))]
    unclosed = state.env.setdefault("unclosed_fences", set())  # spares searching the rest again
    if marker not in unclosed:
        if re.compile(rf"\n {{0,3}}{marker}+[ \t]*$", re.M).search(state.src, state.eMarks[line]):
            return fence(state, line, end_line, False)
        unclosed.add(marker)
    state.line = line + 1
    return opening.isascii()
