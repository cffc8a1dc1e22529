"""A text as Markdown to read: whole, with headings put in and a table of contents."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from workbench.corpus.corpus import Corpus
from workbench.corpus.outline import Outline, author_headings, title_sentences
from workbench.views.console import sanitize
from workbench.views.prose import NEW_LINE, Paragraph, sections, time_stamp, title_of
from workbench.views.tree import outline_tree, walk

# Some renderers make links of bare addresses and keep the backslashes in them, so those are broken up too.
_MARKUP = re.compile(r"[\\`*_\[\]{}~|#$@]|^[-+=:]|(?<=\w):(?=\S)|(?<=www)\.", re.M | re.A)
_NUMBERED = re.compile(r"^([0-9]+)([.)])", re.M)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def markdown_text(corpus: Corpus, outline: Outline, full_tree: bool = False) -> str:
    """Return a file's text with a title, its outline as a table of contents, and the segments' headings."""
    title, prose = title_of(corpus), sections(corpus, outline)
    # A heading of marks alone would have no name to link to.
    headings = [
        section.heading
        if any(map(str.isalnum, filter(_is_anchor_character, section.heading)))
        else f"{number} {section.heading}"
        for number, section in enumerate(prose, 1)
    ]
    _, *anchors = _anchors([title.strip(), *headings])
    in_titles, above = title_sentences(corpus, outline), defaultdict[int, list[str]](list)
    for higher in reversed(author_headings(corpus)):  # a heading directly above a title stays above it
        if higher.sentences.stop in in_titles and higher.sentences.start not in in_titles:
            above[higher.opens].insert(0, f"**{_escaped(sanitize(higher.text))}**")
            in_titles.update(higher.sentences)
    contents, body, tree = [], [], outline_tree(outline, full_tree)
    for number, (section, heading, anchor) in enumerate(zip(prose, headings, anchors, strict=True), 1):
        contents.append(f"{number}. [{_escaped(heading)}](#{anchor}) {section.paragraphs[0].time}".rstrip())
        for depth, node in walk(tree[number - 1].children):
            indent = " " * (len(f"{number}. ") + 2 * depth)
            text = _escaped(sanitize(node.phrase.text).strip()) or "…"
            contents.append(f"{indent}- {text} {time_stamp(corpus, node.phrase.sentence)}".rstrip())
        body += above[section.paragraphs[0].sentences[0].number]
        body += [f"## {_escaped(heading)}", *(_paragraph(text, in_titles) for text in section.paragraphs)]
    blocks = [f"# {_escaped(title)}", "\n".join(contents), *body]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _paragraph(paragraph: Paragraph, in_titles: set[int]) -> str:
    if not (sentences := [sentence for sentence in paragraph.sentences if sentence.number not in in_titles]):
        return ""
    time = f"`{paragraph.time}` " if paragraph.time else ""
    speaker = f"**{_escaped(paragraph.speaker)}** " if paragraph.speaker else ""
    wording = _escaped("".join(sentence.joint + sentence.wording for sentence in sentences).lstrip(NEW_LINE))
    return time + speaker + wording.replace(NEW_LINE, "  \n")


def _escaped(wording: str) -> str:
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", wording)).translate(_ENTITIES)


def _anchors(headings: Iterable[str]) -> Iterator[str]:
    """Yield the anchors that GitHub gives to headings, as most editors and site builders do."""
    taken: Counter[str] = Counter()
    for heading in headings:
        anchor = stem = "".join(filter(_is_anchor_character, heading.lower().replace(" ", "-")))
        while anchor in taken:
            taken[stem] += 1
            anchor = f"{stem}-{taken[stem]}"
        taken[anchor] = 0
        yield anchor


def _is_anchor_character(character: str) -> bool:
    return character == "-" or unicodedata.category(character).startswith(("L", "M", "Nd", "Nl", "Pc"))
