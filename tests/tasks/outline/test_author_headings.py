from pathlib import Path

import pytest

from tests.readers.written.documents import docx

RAIN = ["雨が降った。", "傘を買った。", "雨は夜まで続いた。", "傘は壊れた。"]
BREAD = ["パンを焼いた。", "粉をこねた。", "パンは膨らんだ。", "粉が残った。"]
BLOCKS = [(1, "日記"), (2, "天気"), *((0, s) for s in RAIN), (3, "なぜ？傘の話"), *((0, s) for s in RAIN)]
BLOCKS += [(2, "台所"), *((0, s) for s in BREAD)]
STYLES = "".join(
    f'<w:style w:styleId="a{level}"><w:name w:val="heading {level}"/></w:style>' for level in (1, 2, 3)
)


def paragraph(level, text):
    return f'<w:p><w:pPr><w:pStyle w:val="a{level}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'


FILES = {
    "a.md": "\n\n".join(f"{'#' * level} **{text}**" if level else text for level, text in BLOCKS),
    "loose.md": "\r\n".join("#" * level + "\u3000" * bool(level) + text for level, text in BLOCKS),
    "a.html": "".join(f"<h{n}> <b>{text}</b></h{n}>" if n else f"<p>{text}</p>" for n, text in BLOCKS),
    "tagged.txt": "\n".join(f"<h{n}>{text}</h{n}>" if n else text for n, text in BLOCKS),
    "a.docx": docx("".join(paragraph(*block) for block in BLOCKS), styles=f"<w:styles>{STYLES}</w:styles>"),
}


@pytest.fixture
def titles(workspace, command):
    for name, content in FILES.items():
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return lambda *arguments: [
        segment["title"] for segment in command("outline", *arguments, "-f", "json").records[0]["segments"]
    ]


def test_headings_open_segments_and_are_their_titles(titles):
    for name in FILES:
        assert titles(name) == ["天気", "なぜ？傘の話", "台所"], name
    assert titles("a.md", "--method", "cohesion") == titles("a.md", "--method", "paper") == titles("a.md")


def test_a_count_is_obeyed_and_takes_the_highest_headings_first(titles):
    assert titles("a.md", "--count", 1) == ["日記"]
    assert titles("a.md", "--count", 2) == ["天気", "台所"]
    assert [len(titles("a.md", "--count", count)) for count in (5, 17, 30)] == [5, 17, 17]


def test_a_heading_titles_no_segment_that_runs_past_its_section(titles):
    Path("b.md").write_text("\n\n".join(["## 甲", *RAIN, "## 乙", *BREAD]), "utf-8")
    assert titles("b.md", "--count", 1) != ["甲"]


def test_a_lone_title_on_top_titles_only_the_whole_text(titles):
    Path("b.md").write_text("\n\n".join(["# ある一日のこと", *RAIN, *BREAD]), "utf-8")
    assert titles("b.md", "--count", 1) == ["ある一日のこと"]
    assert "ある一日のこと" not in titles("b.md", "--count", 2)


def test_trace_agrees_with_the_outline(titles, command):
    gaps = command("trace", "a.md", "--boundary", 13, "--boundary", 14, "-f", "json").records[0]["boundaries"]
    assert [gap["boundary"] for gap in gaps] == [True, False]


def test_an_export_has_each_title_once(titles, command):
    corpus = command("outline", "a.md", "-f", "corpus").out
    assert corpus.count("台所") == corpus.count("## 台所") == 1
    assert "## 台所\n\nパン" in command("outline", "a.md", "-f", "markdown").out


def test_labels_are_no_input_and_evaluate_tells_where_numbers_differ(titles, command):
    for name in ("b.md", "corpora/b.md"):
        Path(name).write_text("\n".join(["## 甲", *RAIN, "## 乙", *BREAD]), "utf-8")
    assert titles("b.md") == ["甲", "乙"]
    assert not {"甲", "乙"} & {*titles("corpora/b.md"), *titles("b.md", "--labelled")}
    ran = command("evaluate", "b.md", "--count", "-f", "json")
    assert ran.records[0]["figures"]["title_overlap"]["value"] == 0 and "--labelled" in ran.err
    assert not command("evaluate", "corpora/b.md").err


def test_a_title_is_never_a_heading_of_a_later_segment(titles):
    assert titles("a.md", "--count", 30)[:2] == ["日記", "天気"]


@pytest.mark.parametrize(
    ("name", "heading", "title"),
    [
        ("b.md", "## なぜ？\u3000傘の話", "なぜ？\u3000傘の話"),
        ("b.md", "## **Why?** 傘の話。続き", "Why? 傘の話。続き"),
        ("b.md", "＃＃\u3000傘の話", "傘の話"),
        ("b.md", "＃＃傘の話", "傘の話"),
        ("b.md", "＃ 傘の話", "傘の話"),
        ("b.html", "<h2><div>第一章</div>傘の話</h2>", "第一章 傘の話"),
        ("b.html", '<h2>傘の話<a href="#a">¶</a></h2>', "傘の話"),
        ("b.html", "<h2>傘の話</h3>", "傘の話"),
    ],
)
def test_a_title_is_the_heading_as_its_readers_see_it(titles, name, heading, title):
    Path(name).write_text("\n\n".join([*BREAD, heading, *RAIN]), "utf-8")
    assert titles(name, "--count", 2)[1] == title


def test_a_remark_or_hashtag_after_a_full_width_mark_is_text(workspace, command):
    lines = ["＃ これは余談です。", "＃雨の日", "＃＃＃注意＃＃＃"]
    Path("b.md").write_text("\n\n".join(lines), "utf-8")
    assert [s["text"] for s in command("tokens", "b.md", "-f", "json").records[0]["sentences"]] == lines


def test_markdown_keeps_headings_in_a_row_in_their_order(titles, command):
    for name in FILES:
        assert "**日記**\n\n## 天気\n\n雨が降った。" in command("outline", name, "-f", "markdown").out, name
