import csv
import shutil
from pathlib import Path

import openpyxl
import pytest

import workbench
from workbench.errors import WorkbenchError
from workbench.pipeline.hit_sheets import read_hit_sheet
from workbench.views.spreadsheets import workbook_bytes

TEXTS = {
    "a.txt": "朝から雨が降る。\r\n𠮷田さんは007を見た〜。\r\n=雨の日は本を読むのがいちばんだ。",
    "b.txt": "今夜も雨だそうです。明日は晴れるといいですね。",
}
PATTERN = '(:surf ("雨" "007" "𠮟"))'
HITS = [("雨", "が"), ("007", "を"), ("雨", "の"), ("雨", "だ")]


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    for folder in ("texts", "sheets"):
        (tmp_path / "study" / folder).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "study")
    for name, text in TEXTS.items():
        Path("texts", name).write_bytes(text.encode())


@pytest.fixture
def rows(command):
    assert command("search", PATTERN, "texts", "-o", "sheets/s.csv").status == 0
    with Path("sheets/s.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(rows, encoding="utf-8-sig", without=()):
    with Path("sheets/s.csv").open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, sorted(rows[0].keys() - set(without)), extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)


def hits(sheet):
    body = sheet.corpus.body
    return [(body[start:end], body[end]) for start, end in zip(sheet.starts, sheet.ends, strict=True)]


@pytest.mark.parametrize("without", [(), ["query"], ["left", "right", "text", "document"]])
def test_a_sheet_survives_excel(shipped, rows, without):
    rows[1]["text"] = "7" if without != ["query"] else "007"
    save([row | {"判定": "○"} for row in rows[:0:-1]], "cp932", without)
    sheet = read_hit_sheet(shipped, "sheets/s.csv")
    assert hits(sheet) == HITS[:0:-1] and sheet.notes == []
    assert sheet.queries == [{"pattern": PATTERN}] * (without != ["query"])


@pytest.mark.parametrize("absolute", [False, True])
def test_a_resaved_workbook_moves_with_its_texts(shipped, command, tmp_path, monkeypatch, absolute):
    command("search", PATTERN, Path("texts").resolve() if absolute else "texts", "-o", "sheets/s.xlsx")
    book = openpyxl.load_workbook("sheets/s.xlsx")
    book.active.insert_cols(1)
    book.active["A1"] = "判定"
    book.active.delete_rows(2)
    book.create_sheet("メモ", 0)["A1"] = "雨の用例を見る。"
    book.save("sheets/s.xlsx")
    monkeypatch.chdir(tmp_path)
    shutil.move("study", "moved")
    assert hits(read_hit_sheet(shipped, "moved/sheets/s.xlsx")) == HITS[1:]


def test_a_hit_may_be_the_name_of_its_column(shipped, command):
    Path("t.txt").write_text("このtextを読む。", "utf-8")
    command("search", "text", "t.txt", "-o", "s.csv")
    assert hits(read_hit_sheet(shipped, "s.csv")) == [("text", "を")]


def test_a_sheet_gives_a_documents_address_and_json_its_id(shipped, command):
    Path("t.jsonl").write_text('{"id": "x", "sentences": ["雨だ。"]}\n', "utf-8")
    command("search", "雨", "t.jsonl", "-o", "s.csv")
    assert read_hit_sheet(shipped, "s.csv").table.cells(1) == ["t.jsonl#x"]
    assert command("search", "雨", "t.jsonl", "-f", "json").records[0]["hits"][0]["document"] == "x"


def test_reading_options_travel_with_the_sheet(shipped, command):
    Path("t.csv").write_bytes("発話,メモ\n今日はとてもよく晴れています。,雨の予報\n".encode())
    command("search", "雨", "t.csv", "--column", "メモ", "-o", "s.tsv")
    assert hits(read_hit_sheet(shipped, "s.tsv")) == [("雨", "の")]


def test_hits_are_found_again_in_a_changed_text_with_a_note(shipped, rows):
    Path("texts/b.txt").write_bytes(
        ("あすも雨かな。" + TEXTS["b.txt"]).encode()
    )  # another 雨 at the old offsets
    sheet = read_hit_sheet(shipped, "sheets/s.csv")
    assert hits(sheet) == HITS and "b.txt has changed" in sheet.notes[0]


@pytest.mark.parametrize("text", ["今夜も雨かな。", "さて。" + TEXTS["b.txt"] * 2, ""])
def test_a_hit_that_is_gone_or_ambiguous_is_an_error(shipped, rows, text):
    Path("texts/b.txt").write_bytes(text.encode())
    with pytest.raises(WorkbenchError, match=r"s\.csv:5: .*b\.txt has changed.* row 5 .*Restore"):
        read_hit_sheet(shipped, "sheets/s.csv")


def test_a_missing_text_is_named(shipped, rows):
    Path("texts/a.txt").unlink()
    with pytest.raises(WorkbenchError, match=r"a\.txt, the text of rows 2, 3, 4, has moved.*column file"):
        read_hit_sheet(shipped, "sheets/s.csv")


def test_sorting_only_some_columns_is_noticed(shipped, rows):
    for name in ("start", "end"):
        rows[0][name], rows[2][name] = rows[2][name], rows[0][name]
    save(rows)
    with pytest.raises(WorkbenchError, match=r"rows 2, 4 .*only some columns were sorted"):
        read_hit_sheet(shipped, "sheets/s.csv")


def test_a_transcript_is_no_sheet_of_hits(shipped):
    Path("t.csv").write_bytes("file,start,end,text,label\na.wav,0,2,雨だ。,1\n".encode())
    assert read_hit_sheet(shipped, "t.csv") is None


def test_a_judged_sheet_is_neither_replaced_nor_searched(command):
    line = ["search", "雨", "texts", "-o", "texts/s.xlsx"]
    assert command(*line).status == command(*line).status == 0
    book = openpyxl.load_workbook("texts/s.xlsx")
    book.active["J1"], book.active["J2"] = "判定", "○"
    book.save("texts/s.xlsx")
    judged = Path("texts/s.xlsx").read_bytes()
    shutil.copy("texts/s.xlsx", "copy.xlsx")
    for name in ("texts/s.xlsx", "copy.xlsx"):
        assert command(*line[:-1], name).status == 1
        with pytest.raises(WorkbenchError, match="your own work"):
            workbench.load().sheet("雨", "texts/a.txt", output=name)
        assert Path(name).read_bytes() == judged
    assert len(command(*line[:3], "-f", "json").records) == 2
    assert command(*line, "--force").status == 0


def test_texts_stay_texts_in_a_workbook():
    texts = ["=SUM(1)", "1-2", "007", "#N/A", "TRUE", "_x0041_", "a\x07b"]
    content = workbook_bytes(["text", "n"], [[text, 1] for text in texts])
    Path("t.xlsx").write_bytes(content)
    sheet = openpyxl.load_workbook("t.xlsx").active
    assert sheet.freeze_panes == "A2" and sheet["B2"].value == 1
    assert {(cell.data_type, cell.number_format) for cell in sheet["A"]} == {("s", "@")}
    assert [openpyxl.utils.escape.unescape(cell.value) for cell in sheet["A"][1:]] == texts
