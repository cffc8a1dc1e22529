import csv
import io
import json
import subprocess
import sys

import pytest
from rich.cells import cell_len
from scipy.stats import chi2_contingency

from workbench.authoring.search import concordance as searching
from workbench.authoring.search.concordance import search
from workbench.authoring.search.query import Query
from workbench.authoring.statistics import log_likelihood
from workbench.pipeline.runner import Runner
from workbench.pipeline.workspace import Workspace

TALK = """---
genre: 講演
---
## 朝
今日は[朝の散歩]{+1}の話です。
で、犬も来ます。
## 昼
で、昼は猫と寝ます。
猫は静かです。
## 夜
で、夜は本を読みます。
"""
TABLE = """会話,話者,境界,発話,場所
一,A,1,おはよう。元気？,家
一,B,,で、どうする,家
二,A,1,  で、行くよ,駅
二,B,1,=SUM(1)で、終わり,駅
二,A,,で、で、帰る,駅
"""
HEAD = '((:start) (:surf "で"))'


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "talk.md": TALK,
        "table.csv": TABLE,
        "pets.txt": "白い犬が走る。黒い猫を見た。赤い犬に会う。",
    }.items():
        (tmp_path / name).write_bytes(text.encode())
    return tmp_path


@pytest.mark.parametrize(
    "pattern, text, hits",
    [
        ('((:pos "名詞" +))', "都市交通計画を練る。", ["都市交通計画"]),
        ('(:surf "鳥")', "🐦 魚 が\u3000いる。\r\n\r\n  鳥 もいる。", ["鳥"]),
        ('((:surf "メモ"))', "短いﾒﾓを書く。", ["ﾒﾓ"]),
        ("ところで", "ところで、着いたところです。", ["ところで"]),
        ("（仮）", "題は雨（仮）です。", ["（仮）"]),
        ("((:label conjunction) (:any))", "しかし、降った。", ["しかし、"]),
        ('((:surf "鳥"))', "", []),
    ],
)
def test_offsets_index_the_file(files, command, pattern, text, hits):
    (files / "a.txt").write_bytes(text.encode())
    ran = command("search", pattern, "pets.txt", "a.txt", "-f", "json")
    assert ran.status == 0 and [record["file"] for record in ran.records] == ["pets.txt", "a.txt"]
    found = ran.records[1]["hits"]
    assert [text[hit["start"] : hit["end"]] for hit in found] == [hit["text"] for hit in found] == hits


def test_a_pattern_without_labels_needs_no_rules(workspace, command):
    (workspace / "rules" / "broken.rules").write_text("(defrule", "utf-8")
    assert command("search", '((:surf "洗剤"))', "corpora/example.txt").status == 0
    assert "broken.rules" in command("search", "((:label phrase))", "corpora/example.txt").err


def test_a_search_imports_no_layout(files):
    code = "import sys, atexit; atexit.register(lambda: print('rich.console' in sys.modules))\n"
    code += "from workbench.cli.app import main; main()"
    ran = subprocess.run(
        [sys.executable, "-c", code, "search", "犬", "pets.txt"], capture_output=True, check=True
    )
    assert ran.stdout.split()[-1] == b"False"


def test_hits_are_aligned_and_fit_the_screen(files, command):
    (files / "long.txt").write_text("ＡとbとCの\u202e犬。" + "長い" * 60 + "犬がいる。", "utf-8")
    ran = command("search", '(:surf "長い" *) (:surf "犬")', "pets.txt", "long.txt")
    lines = [line for line in ran.out.splitlines() if "【" in line]
    assert len(lines) == 4 and len({cell_len(line.partition("【")[0]) for line in lines}) == 1
    assert max(map(cell_len, lines)) <= 80 and "\u202e" not in ran.out


@pytest.mark.parametrize("key, order", [("right", "がにを"), ("left", "がにを"), ("R2", "にをが")])
def test_sorting(files, command, key, order):
    ran = command("search", '(:pos "名詞")', "pets.txt", "--sort", key, "--show", "R1", "-f", "tsv")
    assert "".join(line.split("\t")[8] for line in ran.out.splitlines()[1:]) == order


def test_a_limit_keeps_the_first_in_order_and_lifts_the_cap(files, command, monkeypatch):
    monkeypatch.setattr(searching, "MOST_SORTED", 10)
    assert "--limit" in command("search", "犬", *["pets.txt"] * 6, "--sort", "right").err
    assert (
        command("search", "犬", *["pets.txt"] * 6, "--sort", "right", "--limit", 2).out.count("【犬】が") == 2
    )


def test_label_marks_are_never_text(files, command):
    (hit,) = command("search", "散歩の話", "talk.md", "-f", "json", "--context", 20).records[0]["hits"]
    assert (hit["left"], hit["text"], hit["right"][:6]) == ("今日は朝の", "散歩の話", "です。 で、")
    assert TALK[hit["start"] : hit["end"]] == "散歩]{+1}の話"


def test_utterances_stay_whole_and_offsets_index_the_column(files, command):
    assert command("search", '(:surf "。") (:surf "元気")', "table.csv", "--total").out.startswith(
        "1 hit in 1 of 5"
    )
    source = command("tokens", "table.csv", "--column", "発話", "-f", "json").records[0]["text"]
    hits = command("search", "で、", "table.csv", "--show", "speaker", "-f", "json").records[0]["hits"]
    assert [source[hit["start"] : hit["end"]] for hit in hits] == ["で、"] * 5
    assert [hit["speaker"] for hit in hits] == list("BABAA")


def test_json_lines_give_one_record_a_file(files, command):
    documents = [{"id": name, "sentences": ["雨だ。", "犬だ。"], "sections": []} for name in "xy"]
    (files / "set").mkdir()
    (files / "set" / "a.jsonl").write_text("\n".join(map(json.dumps, documents)), "utf-8")
    (record,) = command("search", "犬", "set", "-f", "json").records
    assert [(hit["document"], hit["sentence"], hit["start"]) for hit in record["hits"]] == [
        ("x", 2, 4),
        ("y", 2, command("tokens", "set", "-f", "json").records[0]["text"].rindex("犬")),
    ]


@pytest.mark.parametrize(
    "pattern, key, rows",
    [
        ('(:pos "形容詞") (:as ?x (:pos "名詞"))', "?x", {"犬": 2, "猫": 1}),
        ('(:pos "動詞" :org ?v)', "?v", {"走る": 1, "見る": 1, "会う": 1}),
        ('(:pos "動詞")', ":cform", {"終止形-一般": 2, "連用形-一般": 1}),
        ('(:pos "形容詞")', "L1", {"": 3}),
        ("犬", "R1:pos", {"助詞-格助詞": 2}),
    ],
)
def test_frequencies(files, command, pattern, key, rows):
    (table,) = command("search", pattern, "pets.txt", "--by", key, "-f", "json").records
    assert {row["values"][0]: row["hits"] for row in table["rows"]} == rows


def test_each_speaker_has_a_denominator_even_with_no_hits(files, command):
    (table,) = command("search", HEAD, "table.csv", "--by", "speaker", "--by", "場所", "-f", "json").records
    rows = {"".join(row["values"]): (row["sentences"], row["of_sentences"]) for row in table["rows"]}
    assert rows == {"A駅": (2, 2), "B家": (1, 1), "A家": (0, 1), "B駅": (0, 1)}


def sides(row):
    return [row[name] for name in ("count", "size", "other_count", "other_size")]


def test_a_contrast_of_boundaries_leaves_out_first_sentences_and_unlabelled_texts(files, command):
    (contrast,) = command(
        "search", HEAD, "talk.md", "pets.txt", "--contrast", "boundary", "-f", "json"
    ).records
    assert contrast["parts"] == ["boundary=yes", "boundary=no"] and sides(contrast["total"]) == [2, 2, 1, 2]
    assert "2/2  100.0%" in command("search", HEAD, "talk.md", "--contrast", "boundary").out


def test_a_sentence_with_two_hits_counts_once_unless_the_unit_is_the_morpheme(files, command):
    asked = ("search", "で、", "table.csv", "--contrast", "speaker=A", "-f", "json")
    assert sides(command(*asked, "--per", "sentence").records[0]["total"]) == [2, 3, 2, 2]
    assert command(*asked).records[0]["total"]["count"] == 3


@pytest.mark.parametrize("table", [(30, 100, 12, 400), (0, 50, 9, 70), (5, 5, 1, 9)])
def test_log_likelihood_is_the_g_test(table):
    a, b, c, d = table
    expected = chi2_contingency(
        [[a, b - a], [c, d - c]], correction=False, lambda_="log-likelihood"
    ).statistic
    assert log_likelihood(*table) == pytest.approx(expected if a / b > c / d else -expected)


def test_excel_gets_a_bom_and_no_formula(files, command):
    assert command("search", '(:start) (:any +) (:surf "終わり")', "table.csv", "-o", "hits.csv").status == 0
    data = (files / "hits.csv").read_bytes()
    (row,) = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    assert data.startswith(b"\xef\xbb\xbf") and row["text"] == "'=SUM(1)で、終わり"


def test_a_pattern_from_a_file_is_blamed_there(files, command):
    (files / "q.txt").write_text('; 犬を探すための問い合わせ\n((:surf "犬"))', "cp932")
    assert command("search", "-p", "q.txt", "pets.txt").out.count("【犬】") == 2
    (files / "q.txt").write_text('; dogs\n((:sruf "犬"))', "utf-8")
    assert command("search", "-p", "q.txt", "pets.txt").err.startswith("q.txt:2:")


def test_a_named_entry_gives_only_its_wins(tmp_path):
    (tmp_path / "a.txt").write_text("では、駅で待つ。", "utf-8")
    workspace = Workspace(tmp_path, {"lexicons/cue.yaml": "classes: {short: [で], long: [では]}"})
    runner = Runner(workspace, [tmp_path / "a.txt"], workspace.reading())
    assert search(runner, Query(names=("short",))).columns["start"] == [4]


@pytest.mark.parametrize(
    "arguments, status, said",
    [
        (['(:pos "サ変接続")', "pets.txt"], 1, "サ変可能"),
        (['(:surf "ところで")', "pets.txt"], 0, '(:text "ところで")'),
        (["犬", "pets.txt", "--by", "?x"], 1, "no variable ?x"),
        (["犬", "pets.txt", "--by", "pos"], 1, "write :pos"),
        (["犬", "table.csv", "--sort", "性別"], 1, "speaker"),
        (["犬", "table.csv", "--by", "speaker,class"], 1, "Repeat the option"),
        (["犬", "pets.txt", "--contrast", "boundary"], 1, "labelled corpus"),
        (["犬", "table.csv", "--contrast", "speaker=C"], 1, "Its values are A, B"),
        (["犬", "absent.txt", "pets.txt"], 1, "2 hits"),
        (["犬|猫", "pets.txt"], 0, '(:text ("犬" "猫"))'),
        (['(:surf ("犬"、"猫"))', "pets.txt"], 1, "Put a space"),
        (["犬", "pest.txt"], 1, "Did you mean pets.txt?"),
        (["pets.txt", "ところで"], 1, "a pattern before its files"),
        (["犬", "pets.txt", "ーーtotal"], 1, "plain hyphens"),
        (["pets.txt"], 2, "give a pattern"),
    ],
)
def test_mistakes_get_a_remedy(files, command, arguments, status, said):
    ran = command("search", *arguments)
    assert ran.status == status and said in ran.err


@pytest.mark.parametrize("key", ["話者", "speaker"])
@pytest.mark.parametrize("labels", ["境界", "場面"])
def test_a_speaker_column_is_the_same_with_labels_or_without(files, command, key, labels):
    (files / "a.csv").write_text(f"話者,発話,{labels}\nA,雨ですね,\n,寒いですね,\nB,猫ですね,1\n", "utf-8")
    (record,) = command("search", "ね", "a.csv", "--by", key, "--format", "json").records
    assert [(row["values"], row["hits"]) for row in record["rows"]] == [(["A"], 2), (["B"], 1)]


@pytest.fixture
def genres(files):
    """猫 is one morpheme in four in both genres, but the sentences of one are five times as long."""
    for name, sentence, count in (
        ("long", "猫と犬と" * 4 + "猫と犬。", 8),
        ("short", "猫と猫。犬と犬。", 20),
    ):
        (files / f"{name}.md").write_text(f"---\ngenre: {name}\n---\n## 節\n{sentence * count}\n", "utf-8")
    return ["long.md", "short.md", "--labelled"]


def test_sentence_length_makes_no_difference_between_genres(genres, command):
    (contrast,) = command("search", "猫", *genres, "--contrast", "genre", "-f", "json").records
    assert contrast["unit"] == "morpheme" and contrast["total"]["log_likelihood"] == 0
    (contrast,) = command(
        "search", "猫", *genres, "--contrast", "genre", "--per", "sentence", "-f", "json"
    ).records
    assert contrast["total"]["log_likelihood"] > 3.84


@pytest.mark.parametrize(
    "query, key, unit",
    [
        (["で"], "speaker", "morpheme"),
        (["で"], "boundary", "sentence"),
        (["で"], "境界", "sentence"),
        ([HEAD], "speaker", "sentence"),
        (['(:surf "よ") (:right (:pos "句点" *) (:end))'], "speaker", "sentence"),
        (['(:surf "よ") (:right (:any *) (:end))'], "speaker", "morpheme"),
        (['(:or (:start) (:surf "、")) (:surf "で")'], "speaker", "morpheme"),
        (['(:not-left (:start)) (:surf "で")'], "speaker", "morpheme"),
        (["(:label conjunction) (:any)"], "speaker", "sentence"),
        (["--rule", "sentence-final"], "speaker", "sentence"),
        (["--rule", "filler"], "speaker", "morpheme"),
    ],
)
def test_the_default_unit_suits_the_key_and_the_query(files, command, query, key, unit):
    assert command("search", *query, "table.csv", "--contrast", key, "-f", "json").records[0]["unit"] == unit


@pytest.mark.parametrize("form", ["text", "json", "csv", "tsv"])
def test_every_output_names_the_unit_and_both_parts(genres, command, form):
    out = command("search", "猫", *genres, "talk.md", "--contrast", "genre=long", "-f", form).out
    assert "genre=long" in out and "genre!=long" in out and "morpheme" in out


def test_labelled_spans_are_searched_as_firings_are(files, command):
    (hit,) = command("search", "--layer", "phrases", "talk.md", "--show", "R1", "-f", "json").records[0][
        "hits"
    ]
    assert (TALK[hit["start"] : hit["end"]], hit["sentence"], hit["R1"]) == ("朝の散歩", 1, "の")
    hits = command("search", "--layer", "segments", "talk.md", "--context", 2, "-f", "json").records[0][
        "hits"
    ]
    assert [(hit["class"], hit["right"]) for hit in hits] == [("朝", " で"), ("昼", " で"), ("夜", "")]
    assert command("search", "--layer", "phrases", "talk.md", "pets.txt", "--total").out.startswith(
        "1 hit in 1 of 5"
    )
    assert "They have phrases, segments" in command("search", "--layer", "morphemes", "talk.md").err
    assert "labelled corpus" in command("search", "--layer", "phrases", "pets.txt").err


@pytest.mark.parametrize("form", ["text", "json"])
def test_a_key_that_no_text_has_is_refused_before_any_hit_is_written(workspace, command, monkeypatch, form):
    monkeypatch.setattr("workbench.authoring.search.concordance.CHUNK", 1)
    (workspace / "a.txt").write_text("雨だ。雨か。\n", "utf-8")
    (workspace / "b.csv").write_text("話者,発話\nA,傘はある？\nB,雨だね。\n", "utf-8")
    for key in ("previous-turn:発話", "nothing"):
        ran = command("search", "雨", "a.txt", "--show", key, "-f", form)
        assert (ran.status, ran.out) == (1, "")
    ran = command("search", "雨", "a.txt", "b.csv", "--show", "previous-turn:発話", "-f", form)
    assert ran.status == 0 and "傘はある？" in ran.out and "a.txt" in ran.out
