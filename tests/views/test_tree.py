"""How phrases are arranged under headings, and their times, in each view."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.views.browsers import recorded_talk
from tests.views.outlined import SEEDED
from workbench.corpus.corpus import Document
from workbench.corpus.outline import Outline, Phrase, Segment
from workbench.pipeline.results import outline_record
from workbench.views.console import Screen
from workbench.views.lines import draw_lines
from workbench.views.markdown import markdown_text
from workbench.views.outline import outline_lines
from workbench.views.tree import outline_tree, walk

TEXT = Document.from_sentences("talk.txt", ["雨です。"] * 8)


def nested(notation, heading="天気"):
    """One segment with a phrase for each word, whose leading dots give its depth. All end together."""
    phrases, latest = [], {}
    for index, word in enumerate(notation.split()):
        depth = word.count(".")
        start, parent = int(TEXT.bounds[index]), latest.get(depth - 1)
        phrases.append(Phrase(index, start, start + 1, word.lstrip("."), range(index, 8), parent=parent))
        latest[depth] = index
    return Outline((Segment(range(8), heading),), tuple(phrases))


def written(segment):
    return " ".join("." * depth + node.phrase.text for depth, node in walk(segment.children))


@pytest.mark.parametrize(
    ("notation", "shown"),
    [
        ("天気 .雨 .雪", "雨 雪"),
        ("雨 .天気 ..雪 風", "雨 .雪 風"),
        ("雨 .雪 ..風 ...霧 ....雷", "雨 雪 風 霧 雷"),
        ("雨 .雪 ..風 ...霧 雷", "雨 .雪 .風 .霧 雷"),
        ("空 .雨 ..雪 .風", "空 雨 .雪 風"),
        ("天気図 .雨 風", "天気図 .雨 風"),
        ("雨 .雨 ..雪 風 雨", "雨 .雪 風"),
    ],
)
def test_the_default_tree_is_shallow_and_the_full_one_is_the_nesting(notation, shown):
    assert written(*outline_tree(nested(notation))) == shown
    assert written(*outline_tree(nested(notation), full=True)) == notation


def test_width_case_and_spaces_do_not_hide_a_repeated_heading():
    assert outline_tree(nested("ＡＩ活用", heading="ai 活用"))[0].merged == [1]


@SEEDED
@given(st.lists(st.tuples(st.integers(0, 7), st.sampled_from(["天気", "雨", "雪"])), max_size=8))
def test_every_phrase_is_in_the_tree_once_and_in_order(words):
    notation, depth = [], -1
    for wanted, word in words:
        depth = min(wanted, depth + 1)
        notation.append("." * depth + word)
    segments = (Segment(range(3), "雪"), Segment(range(3, 8), "天気"))
    tree = outline_tree(replace(nested(" ".join(notation)), segments=segments))
    listed = [(depth, node.number) for segment in tree for depth, node in walk(segment.children)]
    numbers = [number for _, number in listed]
    assert all(depth < 2 for depth, _ in listed)
    assert numbers == sorted(numbers)
    nodes = [*tree, *(node for segment in tree for _, node in walk(segment.children))]
    assert sorted(numbers + [number for node in nodes for number in node.merged]) == list(
        range(1, len(words) + 1)
    )


def test_the_terminal_keeps_every_number_for_the_phrase_option():
    tree = draw_lines(outline_lines(TEXT, nested("天気 .雨 ..雪 ...風"), Screen()), Screen())
    assert tree.splitlines()[1:] == [
        "└── 天気 [1]  1-8",
        "    ├── [2] 雨  from 2",
        "    ├── [3] 雪  from 3",
        "    └── [4] 風  4-8",
    ]


def test_a_repeated_phrase_is_a_number_on_its_first_line(opened):
    outline = nested("雨 雪 雨")
    assert "[1] 雨 [3]" in draw_lines(outline_lines(TEXT, outline, Screen()), Screen())
    tab = opened(TEXT, outline, "#p3")
    assert tab.text(".topic") == "雨雪"
    tab.click(".topic")
    assert tab.evaluate("location.hash") == "#p1"


@pytest.mark.parametrize("columns", range(28, 44))
def test_a_narrow_screen_breaks_no_time(columns):
    screen = Screen(columns)
    assert "33-36 at 01:06" in draw_lines(outline_lines(*recorded_talk(), screen), screen)


def test_markdown_and_the_page_list_the_same_tree(opened):
    outline = nested("天気 .雨 ..雪 ...風 .霧")
    assert "1. [天気](#天気)\n   - 雨\n     - 雪\n     - 風\n   - 霧\n\n" in markdown_text(TEXT, outline)
    assert MarkdownIt().render(markdown_text(TEXT, outline, full_tree=True)).count("<ul>") == 4
    tab = opened(TEXT, outline)
    assert (tab.text("nav ol > li > ul > li > a"), tab.text("nav ul ul a")) == ("雨霧", "雪風")
    tab.press("n")
    assert tab.evaluate("location.hash") == "#p1"
    assert tab.text(".passage") == TEXT.body


def test_the_command_can_show_the_full_tree(command, workspace):
    record = command("outline", "corpora/example.txt", "--format", "json").records[0]
    tree = command("outline", "corpora/example.txt", "--full-tree").out
    assert tree.count("── [") == len(record["phrases"]) > 0


def test_a_phrase_has_the_time_of_its_own_sentence():
    document, outline = recorded_talk()
    assert outline_record([document], [outline])["phrases"][0].time == 66
    assert "[1] 34番の雲  33-36 at 01:06" in draw_lines(outline_lines(document, outline, Screen()), Screen())
    assert "   - 34番の雲 01:06\n" in markdown_text(document, outline)
    assert outline_record([TEXT], [nested("雨")])["phrases"][0].time is None
