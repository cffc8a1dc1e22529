import csv
from pathlib import Path

import pytest

import workbench

LEXICON = "classes:\n  guess:\n    - たぶん\n    - おそらく\n"
TABLE = """発話,判定,二人目,種類
たぶん雨だ。たぶん降る。,○,1,Guess
たぶん晴れだ。,〇,1,ｇｕｅｓｓ
たぶんという語を使う。,×,1,mention
おそらく雪だ。,○ ,0,guess
雨かもね。,○,,guess
雨だ。,×,0,other
たぶん曇りだ。,,,
"""


@pytest.fixture(autouse=True)
def study(workspace):
    Path("lexicons/maybe.yaml").write_bytes(LEXICON.encode())
    Path("table.csv").write_bytes(TABLE.encode())


def judge(command, marks, *query):
    assert command("search", *query, "table.csv", "-o", "hits.csv").status == 0
    with Path("hits.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [[*row, mark] for row, mark in zip(csv.reader(file), ["ok", *marks], strict=True)]
    with Path("hits.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def evaluate(command, *arguments):
    (record,) = command("evaluate", *arguments, "-f", "json").records
    return record, {rule["name"].split("/")[-1]: rule for rule in record.get("rules", ())}


@pytest.mark.parametrize("label", ["判定", "種類"])
def test_whole_texts_give_precision_recall_and_errors(command, label):
    record, rules = evaluate(command, "table.csv", "--label", label)
    assert (record["items"], record["unjudged"]) == (6, 1)
    assert (rules["all"]["precision"], rules["all"]["recall"]) == (3 / 4, 3 / 4)
    assert (rules["たぶん"]["right"], rules["たぶん"]["hits"]) == (2, 3)
    assert rules["たぶん"]["place"] == "lexicons/maybe.yaml:3"
    assert [(error["kind"], error["row"]) for error in record["errors"]] == [("false hit", 4), ("miss", 6)]
    assert "【たぶん】という語" in command("evaluate", "table.csv", "--label", label).out


def test_a_sheet_scores_its_own_query_with_the_rules_as_they_are_now(command):
    judge(command, ["1", "1", "１", "0", "1", ""], "--rule", "maybe")
    _, rules = evaluate(command, "hits.csv", "--label", "ok")
    assert (rules["all"]["right"], rules["all"]["hits"], rules["all"]["recall"]) == (4, 5, None)
    Path("lexicons/maybe.yaml").write_bytes("classes:\n  guess: [おそらく]\n".encode())
    record, rules = evaluate(command, "hits.csv", "--label", "ok")
    assert rules["all"]["precision"] == 1 and [error["row"] for error in record["errors"]] == [2, 3, 4]
    assert "don't fire on 4" in record["notes"][0]


def test_hits_that_are_all_wrong_have_no_precision(command):
    judge(command, ["×"] * 5, "たぶん")
    assert evaluate(command, "hits.csv", "--label", "ok")[1]["all"]["precision"] == 0


def test_the_right_class_can_be_named_and_a_typo_is_pointed_out(command):
    judge(command, ["推量表現"] * 5 + ["推量表見"], "--rule", "maybe")
    record, rules = evaluate(command, "hits.csv", "--label", "ok", "--positive", "推量表見")
    assert rules["all"]["right"] == 1 and "hits.csv:7: 推量表見" in record["notes"][0]


def test_a_hit_that_was_pasted_twice_counts_once(command):
    judge(command, "11101", "たぶん")
    lines = Path("hits.csv").read_text("utf-8").splitlines()
    Path("hits.csv").write_text("\n".join([*lines, lines[1], lines[2][:-1] + "0"]), "utf-8")
    record, rules = evaluate(command, "hits.csv", "--label", "ok")
    assert rules["all"]["hits"] == 4 and "Rows 3, 8" in record["notes"][1]


def test_two_coders_agree_whichever_way_they_write_yes(command):
    (pair,) = evaluate(command, "table.csv", "--label", "判定", "--label", "二人目")[0]["agreements"]
    assert (pair["items"], pair["judged_by_one"], pair["agreement"]) == (5, 1, 0.6)
    assert pair["kappa"] == pytest.approx(1 / 6) and [item["row"] for item in pair["disagreements"]] == [4, 5]
    report = workbench.load().score("table.csv", label=["判定", "二人目"])
    assert str(report) == command("evaluate", "table.csv", "--label", "判定", "--label", "二人目").out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--label 判断", "columns are 発話, 判定"),
        ("--label 判定 --positive 他", "The classes are"),
        ("--label 判定 -r mayby", "maybe?"),
    ],
)
def test_mistakes_are_named(command, options, message):
    ran = command("evaluate", "table.csv", *options.split())
    assert ran.status == 1 and message in ran.err


def test_all_commands_read_a_column_alike(workspace, command):
    rows = ["A,雨ですか。,ask", "B,雨です。,tell", "A,雪ですか。,ask", "B,雪です。,tell", "A,,ask"]
    (workspace / "a.csv").write_text("\n".join(["話者,発話,act", *rows]), "utf-8")
    for name in ("evaluate", "draft", "train"):
        ran = command(name, "a.csv", "--label", "act")
        assert "a.csv:6: a label without text is left out" in ran.out + ran.err
        assert "Its columns are 話者, 発話, act." in command(name, "a.csv", "--label", "none").err
