import csv
import io

import numpy as np
from hypothesis import given

from tests.views.browsers import recorded_talk
from tests.views.outlined import SEEDED, cut, is_inert, outlined, subtitles, texts, visible
from workbench.analysis.mecab import analyse
from workbench.corpus.corpus import MORPHEMES, Document
from workbench.readers.reading import read_string
from workbench.views.delimited import delimited_header, delimited_rows
from workbench.views.sheets import COLUMNS, firing_rows, outline_rows, token_rows


def opened(sheet, rows):
    """The cells as a spreadsheet would take them. None may be a formula."""
    written = delimited_header(COLUMNS[sheet]) + delimited_rows(rows)
    assert is_inert(written)
    rows = list(csv.DictReader(io.StringIO(written.encode().decode("utf-8-sig"), newline="")))
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in rows for cell in row.values())
    return rows


def unguarded(wording):
    return visible(wording).replace("'", "")


def test_each_segment_is_followed_by_its_phrases():
    source = subtitles((0, 2, "<v 森>雨の理由です。"), (2, 4, "雲です。"), (30.5, 34, "<v 林>次は風です。"))
    document = read_string(source, name="a.vtt")
    rows = opened(
        "outline", outline_rows(document, cut(document, {0: "雨", 2: "風"}, [("雨の理由", range(2))]))
    )
    assert [[row[name] for name in ("kind", "text", "seconds", "speaker", "passage")] for row in rows] == [
        ["segment", "雨", "0.0", "森", "雨の理由です。雲です。"],
        ["phrase", "雨の理由", "0.0", "森", "雨の理由です。雲です。"],
        ["segment", "風", "30.5", "林", "次は風です。"],
    ]
    assert source[int(rows[1]["start"]) : int(rows[1]["end"])] == "雨の理由"


def test_a_phrase_has_the_time_of_its_own_sentence():
    assert [row["seconds"] for row in opened("outline", outline_rows(*recorded_talk()))] == [
        "0.0",
        "60.0",
        "66.0",
    ]


def test_spoken_sentences_do_not_run_together():
    document = Document.from_sentences("a", ["雨です", "風です"])
    (row,) = opened("outline", outline_rows(document, cut(document, {0: None})))
    assert row["passage"] == "雨です 風です"


def test_a_long_passage_fits_a_cell():
    document = read_string("𠮷𠮷𠮷𠮷だ。" * 8000)
    (row,) = opened("outline", outline_rows(document, cut(document, {0: None})))
    assert len(row["passage"].encode("utf-16-le")) // 2 <= 32_767
    assert row["passage"].endswith("…")


def test_a_firing_stands_between_its_contexts(shipped):
    document = shipped.annotate(read_string("雨です。では、なぜ水は凍るのでしょうか。"))
    rows = opened("firings", firing_rows(document, np.arange(len(document.firings))))
    assert len(rows) == len(document.firings.winners())
    for row in rows:
        assert row["left"] + row["text"] + row["right"] == document.sentence(int(row["sentence"]) - 1)
    assert "水が凍る理由" in [row["output"] for row in rows]


@SEEDED
@given(outlined())
def test_the_segments_cells_hold_the_whole_text(case):
    rows = opened("outline", outline_rows(*case))
    passages = [row["passage"] for row in rows if row["kind"] == "segment"]
    assert unguarded("".join(passages)) == unguarded(case[0].body)


@SEEDED
@given(texts)
def test_the_morphemes_cells_hold_the_whole_text(document):
    rows = opened("tokens", token_rows(document.with_layers({MORPHEMES: analyse(document)})))
    assert unguarded("".join(row["surf"] for row in rows)) == unguarded(document.body)
    assert all(document.source[int(row["start"])] in row["surf"] for row in rows)
