"""Laying out styled lines for a terminal. Rich's own layout is slow on a book, and slow to import."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import itemgetter

from rich.cells import cell_len, chop_cells

from workbench.views.console import Screen, sanitize

Line = list[tuple[str, str]]
"""Pieces of text, each with a Rich style or none."""

_TEXT = itemgetter(0)
_ORDINARY = re.compile("[ -~、-〗ぁ-ゖァ-ー一-鿿！-～]*")
"""Characters that take one cell and one byte, or two cells and three bytes. Rich measures each in Python."""


def draw_lines(lines: Iterable[Line], screen: Screen) -> str:
    """Return lines as text, with colour codes if the screen takes them."""
    if not screen.colour:
        texts = [sanitize("".join(map(_TEXT, line))).rstrip(" ") for line in lines]
        return "\n".join([*texts, ""])
    from rich.color import ColorSystem
    from rich.style import Style

    def styled(text: str, style: str) -> str:
        return Style.parse(style).render(text, color_system=ColorSystem.STANDARD) if style else text

    return "".join("".join([styled(sanitize(text), style) for text, style in line]) + "\n" for line in lines)


def width(line: Line) -> int:
    """Return the width of a line in terminal cells."""
    return sum(map(_text_width, map(_TEXT, line)))


@lru_cache(maxsize=4096)
def _text_width(text: str) -> int:
    if _ORDINARY.fullmatch(text):
        return (len(text) + len(text.encode())) // 2
    return cell_len(sanitize(text))


def wrapped(line: Line, indent: int, screen: Screen) -> Iterator[Line]:
    """Yield a line broken at the screen's edge, with every part indented."""
    current: Line = [(" " * indent, "")]
    room = screen.width - indent
    for text, style in line:
        text = sanitize(text)
        while (cells := _text_width(text)) > room:
            head = chop_cells(text[: 2 * room], room)[0] if room > 8 else ""
            yield [*current, (head, style)]
            current, room, text = [(" " * indent, "")], screen.width - indent, text[len(head) :]
        current.append((text, style))
        room -= cells
    yield current


def word_wrapped(line: Line, indent: int, screen: Screen) -> Iterator[Line]:
    """Yield a line broken between words to fit the screen, with every part indented."""
    current: Line = []
    for text, style in line:
        for word in re.findall(r" *[^ ]+| +", text):
            if current and indent + width([*current, (word, style)]) > screen.width:
                *full, last = wrapped(current, indent, screen)
                current = last[1:]
                yield from full
                if indent + width([*current, (word, style)]) > screen.width:
                    yield last
                    current, word = [], word.lstrip(" ")
            current.append((word, style))
    yield from wrapped(current, indent, screen)


def hanging(head: Line, words: Line, screen: Screen) -> Iterator[Line]:
    """Yield `head` followed by `words`, wrapped with a hanging indent as wide as `head`."""
    first, *others = word_wrapped(words, width(head), screen)
    yield [*head, *first[1:]]
    yield from others


def paragraph(text: str, screen: Screen, style: str = "", indent: int = 0) -> Iterator[Line]:
    """Yield the word-wrapped lines of a text in one style."""
    return word_wrapped([(text, style)], indent, screen)


def justified(left: Line, right: Line, screen: Screen) -> Iterator[Line]:
    """Yield `left`, and `right` at the screen's right edge: on the same line if it fits, else below."""
    gap = screen.width - width(left) - width(right)
    if gap < 2:
        yield from wrapped(left, 0, screen)
        left, gap = [], max(screen.width - width(right), 0)
    yield [*left, (" " * gap, ""), *right]


def counted(count: int, noun: str) -> str:
    """Return a number with its noun, such as "1 rule" or "1,200 entries"."""
    plural = f"{noun[:-1]}ies" if noun.endswith("ry") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"
