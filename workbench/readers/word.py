"""Word's .docx, as it reads with all changes accepted. The source has a paragraph or cell on each line.

python-docx is not used, because it drops the base text of ruby, tracked insertions and formulas.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import IO
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import numpy as np

from workbench.corpus.mapped_text import BREAK, LINE, Heading, MappedText, Omission
from workbench.errors import input_error
from workbench.readers import archives
from workbench.readers.input_file import InputFile

DEEPEST_ELEMENT = 200

_STYLES = "word/styles.xml"
_BODY = 10  # the outline level of a paragraph that is no heading
_CELL_EDGE = "\0"  # XML can't hold it
_NO_TEXT = {"Fallback", "pPr", "rPr"}  # the second copy of a text box, and properties
_LEFT_OUT = {"rt": "ruby", "del": "tracked deletion", "moveFrom": "tracked deletion"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": LINE, "cr": LINE, "noBreakHyphen": "-"}
_SIDE_PART = re.compile(r"word/(footnote|endnote|comment|header|footer)(?:s|\d*)\.xml")
_CONTENTS_FIELD = re.compile(r"\s*+(?:TOC|INDEX)\b")
_OVERSTRIKE_FIELD = re.compile(r"\s*+EQ .{0,200}?\\o(?:\\a\w)?\(\\s\\up ?\d++\(([^()]*+)\),([^()]*+)\)")
"""Ruby as older versions of Word write it. The base text stands only in the field's code."""
_OPERATORS = {"den": "/", "sup": "^", "sub": "_", "lim": "_"}
"""What stands before each part of a formula when it is written on one line."""


def read(file: InputFile) -> MappedText:
    """Return the body of a Word file. A table's row is one block, with a tab between its cells."""
    with archives.opened(file.name, file.data) as archive:
        has_styles = _STYLES in archive.namelist()
        body = _Body(
            file.name, _style_levels(_elements(file.name, archive.open(_STYLES), 2) if has_styles else ())
        )
        for element in _elements(file.name, archive.open(archives.word_part(archive.namelist()) or ""), 3):
            body.add(element)
        if any(map(_CONTENTS_FIELD.match, body.field_codes)):
            raise ValueError("a table of contents never ends")
        for part in filter(None, map(_SIDE_PART.fullmatch, archive.namelist())):
            for note in _elements(file.name, archive.open(part[0]), 2):
                body.leave_out(_text_of(note), part[1], body.anchors.get((part[1], note.get("id")), 0))
    text = "".join(body.pieces).removesuffix(BREAK)
    omissions = tuple(
        Omission(min(start, len(text)), min(end, len(text)), words, reason)
        for start, end, words, reason in body.omissions
    )
    source = text.replace(BREAK, LINE).replace(_CELL_EDGE, LINE)
    origins = np.arange(len(text), dtype=np.int32)
    return MappedText(
        source, text.replace(_CELL_EDGE, "\t"), origins, omissions=omissions, headings=body.headings
    )


@dataclass
class _Body:
    """The text of a document's body, built element by element."""

    name: str
    style_levels: dict[str, int]
    headings: list[Heading] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)
    length: int = 0
    omissions: list[Omission] = field(default_factory=list)
    anchors: dict[tuple[str, str | None], int] = field(default_factory=dict)
    """The offset at which each note or comment is referred to, by its kind and id."""
    field_codes: list[str] = field(default_factory=list)
    """The codes of the fields that have begun and not ended. A field may span paragraphs."""
    in_paragraph: bool = False

    def add(self, element: Element) -> None:
        tag = element.tag
        if tag == "t":
            self._write((element.text or "").replace("\r", ""))
        elif tag in _NO_TEXT:
            pass
        elif reason := _reason_to_leave_out(element):
            self.leave_out(_text_of(element), reason, self.length)
        elif tag in _CHARACTERS:
            self._write(_CHARACTERS[tag])
        elif tag == "sym":
            self.leave_out(f"{element.get('font')} {element.get('char')}", "symbol", self.length)
        elif tag == "oMath":
            self._write(_formula(element))
        elif tag == "p":
            if not self.in_paragraph:
                self._add_paragraph(element)
        elif tag in ("fldChar", "instrText"):
            self._add_to_field(element)
        elif tag.endswith("Reference"):
            self.anchors[tag.removesuffix("Reference"), element.get("id")] = self.length
        elif tag == "altChunk":
            raise input_error("the document embeds another file", "Open and save it in Word.", self.name)
        else:
            for child in element:
                self.add(child)
            if tag in ("tc", "tr") and self.pieces[-1:] in ([BREAK], [_CELL_EDGE]) and not self.in_paragraph:
                self.pieces[-1] = _CELL_EDGE if tag == "tc" else BREAK

    def leave_out(self, text: str, reason: str, offset: int) -> None:
        if text.strip():
            self.omissions.append(Omission(offset, offset, text, reason))

    def _write(self, text: str) -> None:
        if self.field_codes and _CONTENTS_FIELD.match(self.field_codes[0]):
            self.leave_out(text, "table of contents", self.length)
        else:
            self.pieces.append(text)
            self.length += len(text)

    def _add_paragraph(self, paragraph: Element) -> None:
        # A text box stands inside the paragraph that anchors it, and would cut its sentences.
        if paragraph.find(".//p") is not None:
            for boxed in _paragraphs_inside(paragraph):
                self._add_paragraph(boxed)
        self.in_paragraph, start = True, self.length
        for child in paragraph:
            self.add(child)
        self.in_paragraph = False
        level = _outline_level(paragraph) or self.style_levels.get(
            _setting(paragraph, "pPr/pStyle", ""), _BODY
        )
        if level < _BODY:
            self.headings.append((start, self.length, level))
        if paragraph.find("pPr/rPr/del") is None:
            self._write(BREAK)

    def _add_to_field(self, element: Element) -> None:
        if element.get("fldCharType") == "begin":
            self.field_codes.append("")
        elif self.field_codes and element.tag == "instrText":
            self.field_codes[-1] = (self.field_codes[-1] + (element.text or ""))[:1000]
        elif self.field_codes and element.get("fldCharType") == "end":
            ruby = _OVERSTRIKE_FIELD.match(self.field_codes.pop())
            if ruby:
                self._write(ruby[2])
                self.leave_out(ruby[1], "ruby", self.length)


def _style_levels(styles: Iterable[Element]) -> dict[str, int]:
    """Return the level of each style by its id: its own, that of its built-in name, or its parent's."""
    levels, parents = {"Title": 0} | {f"Heading{level}": level for level in range(1, _BODY)}, {}
    for style in styles:
        name, key = _setting(style, "name", "").title().replace(" ", ""), style.get("styleId", "")
        if (level := _outline_level(style) or levels.get(name)) is not None:
            levels[key] = level
        else:
            parents[key] = _setting(style, "basedOn", "")
    return levels | {key: levels[parent] for key, parent in parents.items() if levels.get(parent)}


def _outline_level(element: Element) -> int | None:
    level = _setting(element, "pPr/outlineLvl", "")
    return int(level) + 1 if re.fullmatch("[0-9]", level) else None


def _paragraphs_inside(element: Element) -> Iterator[Element]:
    for child in element:
        if child.tag == "p":
            yield child
        elif child.tag not in _NO_TEXT and not _reason_to_leave_out(child):
            yield from _paragraphs_inside(child)


def _reason_to_leave_out(element: Element) -> str | None:
    if element.tag == "r":
        properties = element.find("rPr")
        is_hidden = properties is not None and _setting(properties, "vanish", "0") not in (
            "0",
            "false",
            "off",
        )
        return "hidden text" if is_hidden else None
    if element.tag == "sdt" and _setting(element, "sdtPr/*/docPartGallery", "") == "Table of Contents":
        return "table of contents"
    if element.tag == "fldSimple" and _CONTENTS_FIELD.match(element.get("instr", "")):
        return "table of contents"
    return _LEFT_OUT.get(element.tag)


def _setting(element: Element, path: str, default: str) -> str:
    setting = element.find(path)
    return default if setting is None else setting.get("val", "1")


def _text_of(element: Element) -> str:
    texts = (
        LINE if inner.tag == "p" else inner.text or ""
        for inner in element.iter()
        if inner.tag in ("p", "t", "delText")
    )
    return "".join(texts).strip()


def _formula(element: Element) -> str:
    """Write a formula on one line, such as (a+b)/2 or x^2."""
    tag = element.tag
    if tag == "t" or tag in _LEFT_OUT:
        return (element.text or "") if tag == "t" else ""
    parts = [_formula(child) for child in element if not child.tag.endswith("Pr")]
    if tag == "d":
        inside = _setting(element, "dPr/sepChr", "|").join(parts)
        return _setting(element, "dPr/begChr", "(") + inside + _setting(element, "dPr/endChr", ")")
    if tag == "rad" and parts:
        return "".join(parts[:-1]) + "√" + _grouped(parts[-1])
    if tag == "nary" and parts:
        return _setting(element, "naryPr/chr", "∫") + "".join(parts[:-1]) + " " + parts[-1]
    text = (" " if tag in ("m", "mr", "eqArr", "func") else "").join(parts)
    return _OPERATORS.get(tag, "") + _grouped(text) if text and (tag in _OPERATORS or tag == "num") else text


def _grouped(term: str) -> str:
    return term if term.isalnum() else f"({term})"


@cache
def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _elements(name: str, part: IO[bytes], level: int) -> Iterator[Element]:
    """Yield the elements at a level of nesting (the root is 1), without prefixes, holding few at a time."""
    builder, depth = TreeBuilder(), 0
    finished: list[Element] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > DEEPEST_ELEMENT:
            raise input_error(
                f"the document nests more than {DEEPEST_ELEMENT} deep", "Save it as text.", name
            )
        builder.start(_local(tag), attributes and {_local(key): value for key, value in attributes.items()})

    def end(tag: str) -> None:
        nonlocal depth
        element = builder.end(_local(tag))
        if depth == level:
            finished.append(element)
        depth -= 1

    def refuse_entities(*_: object) -> None:
        raise ValueError("Word writes no document type")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = builder.data, refuse_entities
    while chunk := part.read(2**20):
        parser.Parse(chunk)
        for element in finished:
            yield element
            element.clear()
        finished.clear()
    parser.Parse(b"", True)
    yield from finished
