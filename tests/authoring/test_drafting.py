import csv
import random
from pathlib import Path

import pytest

import workbench

NOUNS = ["雨", "雪", "風", "電車", "会議", "試験", "荷物", "返事", "春", "客"]
HEDGES = ["来るかもしれない。", "来るかもしれません。", "遅れると思う。", "遅れると思います。"]
PLAIN = ["来る。", "来ません。", "遅れる。", "遅れます。"]


@pytest.fixture
def small(tmp_path, monkeypatch):
    for folder in ("rules", "lexicons"):
        (tmp_path / folder).mkdir()
    (tmp_path / "lexicons/time.yaml").write_text("classes: {day: [今日, 明日, 昨日, 来週]}", "utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def write_rows(rows, header=("会話ID", "発話", "act")):
    with Path("rows.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def hedge_rows():
    endings = [(text, "hedge") for text in HEDGES] + [(text, "other") for text in PLAIN]
    return [(n, f"{noun}が{text}", act) for n, noun in enumerate(NOUNS) for text, act in endings]


def drafted(command, *arguments):
    ran = command("draft", *arguments, "-f", "json")
    assert ran.status == 0, ran.err
    return ran.records[0]


def patterns(record):
    return [rule["pattern"] for group in record["classes"] for rule in group["rules"]]


@pytest.mark.parametrize(
    "sentences, expected",
    [
        (
            "来る【と思う】。 来る【と思います】。 母を思う。",
            ['(:text "と") (:org "思う") (:pos "助動詞" *)'],
        ),
        ("【今日から】だ。 【明日から】だ。 駅から歩く。", ['(:class time/day) (:text "から")']),
        ("【たぶん】来る。 【きっと】来る。 すぐ来る。", ['(:text ("たぶん" "きっと"))']),
        ("【なぜ遅れたのか】。 【なぜ空は青いのか】。", ['(:text "なぜ") (:any +?) (:text "のか")']),
        (
            "【ところで】、雨だ。 雨だ、【ところで】元気か。 着いたところで、雨だ。 見たところで元気か。",
            ['(:not-left (:text "た")) (:text "ところで")'],
        ),
    ],
)
def test_spans_are_generalised(small, command, sentences, expected):
    Path("marked.txt").write_text("\r\n".join(sentences.split()), "utf-8-sig")
    record = drafted(command, "marked.txt")
    assert patterns(record) == expected
    assert record["classes"][0]["held_out"] is None
    assert "too few to hold any out" in record["source"] and "%" not in record["source"]


def test_figures_come_from_held_out_documents_and_a_saved_draft_is_not_repeated(small, command):
    write_rows(hedge_rows())
    record = drafted(command, "rows.csv", "--label", "act")
    (hedge,) = record["classes"]
    score = hedge["held_out"]
    assert record["split"] == "by document" and len(hedge["rules"]) <= 2
    assert score["fired"] == score["correct"] == score["positives"] in (8, 12)
    assert all(rule["examples"] and rule["counter_examples"] for rule in hedge["rules"])

    assert command("draft", "rows.csv", "--label", "act", "-o", "rules/new.rules").status == 0
    again = drafted(command, "rows.csv", "--label", "act")
    assert patterns(again) == [] and list(again["classes"][0]["existing"]) == ["act/hedge"]


def test_held_out_labels_change_the_figures_but_not_the_rules(small, command):
    rows, scores = hedge_rows(), set()
    write_rows(rows)
    before = drafted(command, "rows.csv", "--label", "act")
    for document in range(len(NOUNS)):
        write_rows([(n, text, "other" if n == document else act) for n, text, act in rows])
        after = drafted(command, "rows.csv", "--label", "act")
        score = after["classes"][0]["held_out"]
        if score["positives"] < before["classes"][0]["held_out"]["positives"]:
            assert patterns(after) == patterns(before)
            scores.add(score["fired"] - score["correct"])
    assert scores == {len(HEDGES)}


def test_a_judged_sheet_gives_the_context_of_its_hits(small, command):
    lines = (f"ところで{noun}は来るか。\n{noun}が来たところで帰る。\n" for noun in NOUNS)
    Path("talk.txt").write_text("".join(lines), "utf-8")
    command("search", '(:text "ところで")', "talk.txt", "-o", "hits.csv")
    header, *rows = csv.reader(Path("hits.csv").read_text("utf-8-sig").splitlines())
    write_rows([[*row, "○×"[n % 2]] for n, row in enumerate(rows)], [*header, "判定"])
    (rule,) = drafted(command, "rows.csv", "--label", "判定", "--try", "talk.txt")["classes"][0]["rules"]
    assert rule["tried_hits"] == len(NOUNS)
    assert all(text.startswith("【ところで】") for text in rule["examples"] + rule["tried"])


@pytest.mark.parametrize("seed", range(10))
def test_any_draft_passes_check_and_fmt(small, command, seed):
    chance = random.Random(seed)
    odd = [
        *"\"\\;#:'()（）“”[]{}*?/\t\x1b\u2028\u3000",
        "【注】",
        "ﾃﾞｰﾀ",
        "ＡＩ",
        "𠮷",
        "no",
        "A：",
        "(defrule x",
    ]
    words = [*odd, *NOUNS, "今日", "明日", "です", "ました", "走っ", "が", "、", "。"]
    cues = {name: chance.sample(words, 2) for name in ("day", "time", 'a "b" (c); #', "1", "a/b", "a b")}
    rows = []
    for number in range(90):
        name = chance.choice(list(cues))
        text = "".join([*chance.choices(words, k=2), *cues[name], *chance.choices(words, k=2)])
        rows.append((number // 5, f"それは{text}だ", name))
    write_rows(rows, ("会話ID", "発話", "day"))
    Path("rules/mine.rules").write_text("(defrule mine :in ((:class day)))\n", "utf-8")
    file = Path("lexicons/new.yaml" if seed % 2 else "rules/new.rules")
    assert command("draft", "rows.csv", "--label", "day", "-o", file).status == 0
    assert "examples" in file.read_text("utf-8") and "\x1b" not in file.read_text("utf-8")
    assert workbench.load().check()["problems"] == []
    assert command("fmt", "--check").status == 0


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["-t", "雨だ。", "-t", "【電】車だ。"], ":2"),
        (["-t", "【雨だ。"], "don't pair"),
        (["-t", "雨だ。"], "nothing to draft from"),
        (["rows.csv"], "--label"),
        (["rows.csv", "--label", "act", "--class", "hedgy"], "hedge"),
        (["rows.csv", "--label", "act", "-o", "rows.csv"], "overwrite an input"),
        (["rows.csv", "--label", "act", "-o", "rules/mine.rules"], "overwrite an input"),
        (["rows.csv", "--label", "act", "-o", "notes.rules"], "your own work"),
    ],
)
def test_bad_input_is_named_and_nothing_is_replaced(small, command, arguments, message):
    write_rows(hedge_rows())
    for name in ("rules/mine.rules", "notes.rules"):
        Path(name).write_text("; mine\n", "utf-8")
    ran = command("draft", *arguments)
    assert ran.status == 1 and message in ran.err and not ran.out
    assert Path("rules/mine.rules").read_text("utf-8") == Path("notes.rules").read_text("utf-8") == "; mine\n"


def test_the_api_drafts_what_the_command_does(small, command):
    write_rows(hedge_rows())
    report = workbench.load().draft("rows.csv", label="act", only="HEDGE", name="mine")
    assert report["source"] == command("draft", "rows.csv", "--label", "act", "--name", "mine").out


def test_a_label_that_is_taken_is_changed_with_a_note(workspace, command):
    ran = command(
        "draft", "--name", "conjunction", "--text", "雨が降る【と思う】。", "--text", "故郷を思う。"
    )
    assert "The label is conjunction-draft" in ran.err


def test_a_class_without_a_significant_pattern_gets_its_best_as_tentative(small, command):
    rows = ["傘をください。,依頼", "水をください。,依頼"] + ["雨です。,陳述", "雪です。,陳述"] * 3
    Path("few.csv").write_text("\n".join(["text,act", *rows]), "utf-8")
    (record,) = command("draft", "few.csv", "--label", "act", "--class", "依頼", "-f", "json").records
    assert record["classes"][0]["tentative"] and record["classes"][0]["rules"]
    assert "Tentative" in record["source"] and "which flatters it: precision 100% (2/2)" in record["source"]
