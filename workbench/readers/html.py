"""HTML: whole pages, and tags within Markdown or plain text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from html import unescape
from html.parser import HTMLParser

from workbench.corpus.mapped_text import BREAK, LINE, PARAGRAPH, Heading, MappedText, Removal
from workbench.readers import aozora
from workbench.readers.input_file import InputFile

_BLOCKS = (
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 head header hr html legend li main menu nav ol p pre section "
    "summary table tbody tfoot thead tr ul"
)
_SEPARATORS = {"br": LINE, "td": BREAK, "th": BREAK, "button": BREAK} | dict.fromkeys(
    _BLOCKS.split(), PARAGRAPH
)
"""What takes the place of a tag."""
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_RUBY_PARTS = ("rb", "rp", "rt")
_NOT_PROSE = {
    "script": "script",
    "style": "style sheet",
    "title": "page title",
    "nav": "navigation",
    "math": "formula",
    **dict.fromkeys(("rt", "rp", "rtc"), "ruby"),
    **dict.fromkeys(("template", "noscript", "noframes"), "hidden text"),
    **dict.fromkeys(("select", "datalist"), "form control"),
    **dict.fromkeys(("audio", "canvas", "iframe", "object", "svg", "video"), "embedded media"),
}
_AOZORA_CLASSES = {
    **dict.fromkeys(("metadata", "title", "subtitle", "author", "translator"), "title block"),
    **dict.fromkeys(("bibliographical_information", "notation_notes", "after_text", "card"), "colophon"),
}

_TAG_END = r"""(?:[\s/][\s!-;?-~]*+(?:=\s*+(?:"[^"]*+"|'[^']*+'|(?!["']))[^<>=]*+){0,200}+)?>"""
_STRAY_BRACKET = re.compile(
    rf"<(?!/?[A-Za-z][\w:-]*+{_TAG_END}|!--|(?i:!doctype|\?xml|!\[[ie])[^<>]*+>)", re.A
)
_END_TAG = re.compile(r"</([\w:-]++)", re.A)
_ENTITY = re.compile(r"&(?:[A-Za-z]\w{1,31}+|#\d{1,7}+|#[xX][0-9A-Fa-f]{1,6}+);|&nbsp", re.A)
_SPACE = re.compile(r"[ \t]*+\n[ \t\n]*+|[ \t]++")
_WRAP = "\r"  # a line end in the file, which has no other \r left
_SEPARATOR_RUN = re.compile(rf"[ \n{_WRAP}{BREAK}{PARAGRAPH}]++")
_NOT_DISPLAYED = re.compile(r"display\s*+:\s*+none")


def read(file: InputFile) -> MappedText:
    """Return the text that a browser shows of a page. Offsets index that text, not the file."""
    page = file.mapped
    is_aozora = 'class="main_text"' in page.text and "青空文庫" in page.text
    parser = _MarkupParser(page.text, is_page=True, hidden_classes=_AOZORA_CLASSES if is_aozora else {})
    removals = in_order([*parser.removals(), *_collapsed_space(page.text, parser.preformatted)])
    page = page.with_headings(parser.headings).without(removals)
    page = (aozora.without_notes(page) if is_aozora else page).sub(_SEPARATOR_RUN, _separator)
    return page.edited(_outer_space(page.text)).extracted()


def read_tagged(file: InputFile) -> MappedText:
    """Return plain text without its HTML tags, such as KH Coder's headings. Its lines stay as they are."""
    parser = _MarkupParser(file.mapped.text, is_page=False, hidden_classes={})
    removals = in_order(parser.removals())
    return file.mapped.with_headings(parser.headings).without(removals)


def embedded_markup(text: str) -> list[Removal]:
    """Return the HTML in a text of another format. Brackets that make no element, as in List<T>, stay."""
    return _MarkupParser(text, is_page=False, hidden_classes={}).removals()


def _entities(text: str) -> Iterator[Removal]:
    for entity in _ENTITY.finditer(text):
        if len(character := unescape(entity[0])) <= 2:
            yield *entity.span(), character, "character reference"


def in_order(removals: list[Removal]) -> list[Removal]:
    """Sort removals by their start, with each before those that it encloses."""
    return sorted(removals, key=lambda removal: (removal[0], -removal[1]))


class _MarkupParser(HTMLParser):
    """Finds the spans of tags, comments, character references and elements that hold no prose."""

    def __init__(self, text: str, is_page: bool, hidden_classes: Mapping[str, str]) -> None:
        super().__init__()
        self.preformatted: list[tuple[int, int]] = []
        self.headings: list[Heading] = []
        self._text, self._is_page, self._hidden_classes = text, is_page, hidden_classes
        self._closed_tags = {tag.lower() for tag in _END_TAG.findall(text)}
        self._removals: list[Removal] = []
        self._open: list[tuple[str, int, str]] = []
        """The tag and start of each open element, and the reason to leave it out, if any."""
        self._open_counts: Counter[str] = Counter()

    def removals(self) -> list[Removal]:
        # The parser would take the < of a<b, or of a comment that never ends, for markup up to the next >.
        closed, arrow, rest = _STRAY_BRACKET.sub("_", self._text).rpartition("-->")
        # On a single line, the parser's column is the offset. It is never closed, which can be quadratic.
        self.feed((closed + arrow + rest.replace("<!--", "_!--")).replace("\n", " ").replace("&", "_"))
        if self._is_page and self._open and self._open[-1][0] in ("script", "style"):
            self._close(self._open[-1][0], len(self._text), len(self._text))
        return [*self._removals, *_entities(self._text)]

    def set_cdata_mode(self, elem: str, **options: bool) -> None:
        if self._is_page or elem in self._closed_tags:
            super().set_cdata_mode(elem, **options)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        start, source = self.getpos()[1], self.get_starttag_text() or ""
        is_known = tag in self._closed_tags or tag in _SEPARATORS or tag in _VOID or tag in _RUBY_PARTS
        if not (self._is_page or is_known or '="' in source or source.endswith("/>")):
            return
        attributes = {name: value or "" for name, value in attrs}
        new = _SEPARATORS.get(tag, "")
        if tag == "img" and attributes.get("class") == "gaiji":
            new = aozora.described_character(attributes.get("alt", ""))
        self._removals.append((start, start + len(source), new, "HTML tag"))
        parent = self._open[-1][0] if self._open else ""
        if tag in _RUBY_PARTS and parent in _RUBY_PARTS:
            self._close(parent, start, start)
        if tag not in _VOID and not source.endswith("/>"):
            is_code = (parent, tag) == ("pre", "code")
            self._open.append((tag, start, "code block" if is_code else self._reason(tag, attributes)))
            self._open_counts[tag] += 1

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        end = self._remove(_SEPARATORS.get(tag, ""), "HTML tag")
        if tag in _HEADINGS and self._open and self._open[-1][0] in _HEADINGS:
            tag = self._open[-1][0]  # as in a browser, </h3> closes <h2>
        if self._open_counts[tag]:
            self._close(tag, self.getpos()[1], end)

    def handle_comment(self, data: str) -> None:
        is_bogus = not self._text.startswith("<!--", self.getpos()[1])
        self._remove("", "comment", 0 if is_bogus else len(f"<!--{data}"))

    def handle_decl(self, decl: str) -> None:
        self._remove("", "HTML tag")

    handle_pi = handle_decl  # type: ignore[assignment]

    def unknown_decl(self, data: str) -> None:
        """Newer Pythons report Word's <![if ...]> here, and skip `parse_marked_section`."""
        self._remove("", "comment")

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        """Read Word's <![if ...]> as browsers do. The base class raises on what it doesn't know."""
        return self._remove("", "comment")

    def _remove(self, new: str, reason: str, least_length: int = 0) -> int:
        """Remove the construct that starts where the parser stands, and return its end."""
        start = self.getpos()[1]
        end = self._text.index(">", start + least_length) + 1
        self._removals.append((start, end, new, reason))
        return end

    def _reason(self, tag: str, attributes: Mapping[str, str]) -> str:
        if tag in _NOT_PROSE:
            return _NOT_PROSE[tag]
        is_hidden = attributes.get("hidden") in ("", "hidden") or _NOT_DISPLAYED.search(
            attributes.get("style", "")
        )
        if is_hidden and tag not in ("html", "body"):  # a script shows those once the page has loaded
            return "hidden text"
        return self._hidden_classes.get(attributes.get("class") or attributes.get("id", ""), "")

    def _close(self, tag: str, content_end: int, end: int) -> None:
        """Close the innermost `tag`. Of the elements left open inside it, only ruby may omit its end tag."""
        while True:
            inner, start, reason = self._open.pop()
            self._open_counts[inner] -= 1
            if reason and (inner == tag or reason == "ruby"):
                self._removals.append(
                    (start, end if inner == tag else content_end, _SEPARATORS.get(inner, ""), reason)
                )
            if inner == tag:
                if tag in ("pre", "textarea"):
                    self.preformatted.append((start, end))
                elif tag in _HEADINGS:
                    self.headings.append((start, end, int(tag[1])))
                return


def _collapsed_space(text: str, preformatted: list[tuple[int, int]]) -> Iterator[Removal]:
    """Outside <pre>, line ends in the file are mere space. `_separator` drops it between Japanese words."""
    position = 0
    for start, end in [*sorted(preformatted), (len(text), len(text))]:
        for space in _SPACE.finditer(text, position, max(position, start)):
            if space[0] != " ":
                yield (*space.span(), _WRAP if LINE in space[0] else " ", "")
        position = max(position, end)


def _separator(space: re.Match[str]) -> str:
    """Return the strongest separator in a run of them."""
    run, text = space[0], space.string
    if PARAGRAPH in run or run.count(LINE) > 1:
        return PARAGRAPH
    if BREAK in run or LINE in run:
        return BREAK if BREAK in run else LINE
    neighbours = text[space.start() - 1 : space.start()] + text[space.end() : space.end() + 1]
    return "" if _WRAP in run and not neighbours.isascii() else " "


def _outer_space(text: str) -> list[tuple[int, int, str]]:
    start = len(text) - len(text.lstrip())
    return [(0, start, ""), (max(start, len(text.rstrip())), len(text), "")]
