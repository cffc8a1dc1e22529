"""A label of the user's own, from training to classifying, through the commands."""

import csv
import json
import math
import pickle
import random
import shutil
from pathlib import Path

import openpyxl
import pytest

from workbench.pipeline.batch import Batch
from workbench.pipeline.shipped_files import create

THINGS = ["映画", "写真", "料理", "音楽", "野球", "将棋", "小説", "漫画", "旅行", "花火"]
HEADER = ["会話ID", "話者", "発話", "act"]


def dialogues(count, seed=0):
    """B's はい is an answer after a question and a backchannel otherwise, so only context tells."""
    chance, rows = random.Random(seed), []
    for number in range(count):
        for _ in range(6):
            thing, other = (noun + "の本" * seed for noun in chance.sample(THINGS, 2))
            first, second, act = chance.choice(
                [
                    (f"{thing}は好きですか。", "はい。", "answer"),
                    (f"昨日は{thing}を楽しみました。", "はい。", "backchannel"),
                    (
                        f"昨日は{thing}を楽しみました。",
                        f"いいですね。{other}の話も聞かせてください。",
                        "request",
                    ),
                ]
            )
            rows += [[f"{seed}-{number}", "A", first, ""], [f"{seed}-{number}", "B", second, act]]
    return rows


def save(name, rows, header=HEADER):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return name


def load(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def classes(ran):
    return [item["class"] for item in ran.records[0]["items"]]


@pytest.fixture(scope="module")
def trained_folder(tmp_path_factory):
    import workbench

    folder = tmp_path_factory.mktemp("trained")
    create(folder)
    workbench.load(folder).learn(save(folder / "acts.csv", dialogues(10)), label="act")
    return folder


@pytest.fixture
def trained(trained_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(trained_folder, tmp_path / "copy"))


def test_training_reports_each_class_beside_the_baselines(workspace, command):
    rows = dialogues(10)
    for row, spelling in zip(
        [row for row in rows if row[3] == "answer"], ["ＡＮＳＷＥＲ", " Answer", "anwser"], strict=False
    ):
        row[3] = spelling
    ran = command("train", save("acts.csv", rows), "--label", "act", "-f", "json")
    (report,) = ran.records
    assert {each["name"] for each in report["classes"]} == {"answer", "backchannel", "request", "anwser"}
    assert "anwser may be a typo for answer" in ran.err
    assert (report["items"], report["split"]) == (60, "5-fold cross-validation by document")
    assert sum(sum(row.values()) for row in report["confusions"].values()) == 60
    assert set(report["baselines"]) == {"rules alone", "no rules", "majority class"}
    assert (
        report["figures"]["accuracy"]["value"]
        > 90
        > 50
        > report["baselines"]["majority class"]["accuracy"]["value"]
    )


def test_each_row_is_an_item_in_the_order_of_the_table(trained, command):
    rows = [
        ["x", "A", "釣りは好きですか。"],
        ["y", "A", "昨日は釣りを楽しみました。"],
        ["x", "B", "はい。"],
        ["x", "A", ""],
        ["y", "B", "はい。"],
        ["y", "B", "いいですね。 山の話も聞かせてください。"],
    ]
    ran = command("classify", save("new.csv", rows, HEADER[:3]), "--label", "ACT", "-f", "json")
    items, source = ran.records[0]["items"], "\n".join(row[2] for row in rows)
    assert [item["text"] for item in items] == [row[2] for row in rows if row[2]]
    assert all(source[item["start"] : item["end"]] == item["text"] for item in items)
    assert classes(ran)[2:] == ["answer", "backchannel", "request"]


@pytest.mark.parametrize(
    "texts",
    [
        ["昨日は釣りを", "楽しみました。山は", "好きですか。"],
        ["(F えー)山です<笑>", "<雑音>", "{LAUGH} <咳>"],
    ],
)
def test_timed_rows_and_rows_of_tags_stay_items(trained, command, texts):
    rows = [[second, second + 1, text] for second, text in enumerate(texts)]
    ran = command(
        "classify", save("timed.csv", rows, ["start", "end", "text"]), "--label", "act", "-f", "json"
    )
    assert [item["row"] for item in ran.records[0]["items"]] == [2, 3, 4]


def test_other_files_are_classified_by_sentence(trained, command):
    Path("talk.txt").write_text("A: 山は好きですか。\nB: はい。\nA: 海です。川です。\nB: はい。\n", "utf-8")
    Path("empty.txt").touch()
    ran = command("classify", "talk.txt", "empty.txt", "gone.txt", "--label", "act", "-f", "json")
    assert (len(classes(ran)), classes(ran)[1], ran.records[1]["items"]) == (5, "answer", [])
    assert ran.status == 1 and "error" in ran.records[2]


@pytest.mark.parametrize("output", ["out.csv", "out.xlsx"])
def test_a_table_is_written_back_whole(trained, command, output):
    rows = [["1", "A", "山は好きですか。", "=1+1"], ["1", "", "", "-3"], ["1", "B", "はい。", "007\n二行目"]]
    assert not command(
        "classify", save("new.csv", rows, [*HEADER[:3], "note"]), "--label", "act", "-o", output
    ).status
    if output.endswith("csv"):
        header, *written = load(output)
        assert [row[3] for row in written] == ["'=1+1", "-3", "007\n二行目"]
    else:
        sheet = openpyxl.load_workbook(output).active
        header, *written = sheet.values
        assert ([row[3] for row in written], sheet["D2"].data_type) == (["=1+1", -3, "007\n二行目"], "s")
    assert list(header) == [*HEADER[:3], "note", "act_predicted", "act_probability"]
    assert not written[1][4] and written[2][4] == "answer"


def test_the_least_sure_rows_are_a_sheet_to_judge_and_learn_from(trained, command):
    rows = [row[:3] for row in dialogues(3, seed=1)] + [["z", "B", "さあ、どうでしょう。たぶん。"]]
    save("new.csv", rows, HEADER[:3])
    command("classify", "new.csv", "acts.csv", "--label", "act", "--least-sure", "3", "-o", "next.csv")
    header, *drawn = load("next.csv")
    cells = [dict(zip(header, row, strict=True)) for row in drawn]
    assert [(row["file"], row["speaker"], row["act"]) for row in cells] == [("new.csv", "B", "")] * 3
    assert cells[0]["text"] == rows[-1][2]
    save("next.csv", [list((row | {"act": "answer"}).values()) for row in cells], header)
    (report,) = command("train", "acts.csv", "next.csv", "--label", "act", "-f", "json").records
    assert (report["items"], report["unit"]) == (63, "row")


def test_a_sheet_of_hits_gives_a_classifier_of_that_querys_hits(workspace, command):
    lines = [f"{thing}が{'好きだ' if odd else '嫌いだが、続ける'}。" for thing in THINGS for odd in (0, 1)]
    Path("a.txt").write_text("\n".join(lines), "utf-8")
    command("search", '((:surf "が"))', "a.txt", "-o", "hits.csv")
    header, *rows = load("hits.csv")
    kinds = ["but" if row[header.index("right")].startswith("、") else "subject" for row in rows]
    save(
        "hits.csv", [[*row, kind] for row, kind in zip(rows, kinds, strict=True)][::-1], [*header, "が/用法"]
    )
    assert "30 hits" in command("train", "hits.csv", "--label", "が/用法").out
    text = "雨が降ったが、出かけた。楽しい。"
    ran = command("classify", "--text", text, "--label", "が/用法", "-f", "json")
    assert [(item["start"], item["class"]) for item in ran.records[0]["items"]] == [
        (1, "subject"),
        (5, "but"),
    ]
    assert classes(command("classify", "hits.csv", "--label", "が/用法", "-f", "json")) == kinds[::-1]
    assert classes(command("classify", "--text", "楽しい。", "--label", "が/用法", "-f", "json")) == []
    traced = command("trace", "--text", text, "--label", "が/用法", "--all", "-f", "json").records[0]
    features = [reason["feature"] for reason in traced["decisions"][0]["reasons"]]
    assert features.count("hit: が") == features.count("hit as written: が") == 1
    for name in ("classify", "trace"):
        shown = command(name, "--text", "楽しい。", "--label", "が/用法").out
        assert 'Only hits of ((:surf "が")) get a class' in " ".join(shown.split())
    counts = command("search", "が", "a.txt", "--by", "が/用法", "-f", "json").records[0]
    assert {row["values"][0]: row["hits"] for row in counts["rows"]} == {"subject": 20, "but": 10}


def test_a_learned_class_is_a_key_of_search(trained, command):
    rows = dialogues(4, seed=1)
    save("new.csv", [row[:3] for row in rows], HEADER[:3])
    hits = command("search", "はい", "new.csv", "--show", "act", "-f", "json").records[0]["hits"]
    assert [hit["act"] for hit in hits] == [row[3] for row in rows if row[2] == "はい。"]
    answers = command("search", "はい", "new.csv", "--where", "act=answer", "-f", "json").records[0]["hits"]
    assert len(answers) == sum(row[3] == "answer" for row in rows)
    assert "act=request" in command("search", "話", "new.csv", "--contrast", "act=request").out
    save("own.csv", [[*row[:3], "mine"] for row in rows])
    ran = command("search", "はい", "own.csv", "--show", "act", "--show", "act_predicted", "-f", "json")
    assert [(hit["act"], hit["act_predicted"]) for hit in ran.records[0]["hits"]] == [
        ("mine", hit["act"]) for hit in hits
    ]


def test_a_learned_class_is_a_key_of_a_neighbour_too(trained, command):
    rows = dialogues(4, seed=1)
    save("new.csv", [row[:3] for row in rows], HEADER[:3])
    ran = command("search", "好き", "new.csv", "--show", "next-turn:act", "-f", "json")
    assert {hit["next-turn:act"] for hit in ran.records[0]["hits"]} == {"answer"}


@pytest.mark.parametrize("options", [["--show", "act"], ["--where", "act=answer", "--by", "act_predicted"]])
def test_a_worker_needs_no_file_for_a_learned_key(trained, command, monkeypatch, options):
    save("new.csv", [row[:3] for row in dialogues(4, seed=1)], HEADER[:3])
    line, run = ["search", "はい", "new.csv", *options, "-f", "json"], Batch.run
    expected = command(*line).out

    def run_elsewhere(batch):
        sent = pickle.dumps(batch)
        shutil.rmtree("models")
        return run(pickle.loads(sent))

    monkeypatch.setattr(Batch, "run", run_elsewhere)
    assert command(*line).out == expected and "answer" in expected


def test_trace_adds_up_to_the_decision_and_cites_the_rules(trained, command):
    save("new.csv", [["1", "A", "山は好きですか。"], ["1", "B", "はい。"]], HEADER[:3])
    (decision,) = command("trace", "new.csv", "--label", "act", "--sentence", "2", "-f", "json").records[0][
        "decisions"
    ]
    total = decision["base"] + decision["others"] + sum(reason["amount"] for reason in decision["reasons"])
    first, second = list(decision["probabilities"].values())[:2]
    assert decision["chosen"] == "answer"
    assert 1 / (1 + math.exp(-total)) == pytest.approx(first / (first + second), abs=1e-3)
    cited = [firing for reason in decision["reasons"] for firing in reason["firings"]]
    assert cited and all(
        Path(firing["file"]).read_text("utf-8").splitlines()[firing["line"] - 1] for firing in cited
    )
    assert f"{cited[0]['file']}:{cited[0]['line']}" in command("trace", "new.csv", "--label", "act").out


def test_evaluate_never_scores_what_was_trained_on(trained, command):
    def report(rows, *options):
        ran = command("evaluate", save("scored.csv", rows), "--label", "act", "-f", "json", *options)
        return ran.records[0]["classifier"]

    old, new = dialogues(10), dialogues(3, seed=1)
    assert "cross-validation" in report(old)["split"]
    assert "cross-validation" in report(old[::-1])["split"]
    assert (report(old + new)["items"], report(new)["items"]) == (18, 18)
    assert report(new, "--train", "acts.csv")["split"] == "fitted on 60 other items"
    ablated = report(old, "--without", "sentence-final/question", "--folds", "2")
    assert ablated["split"].startswith("2-fold")
    assert ablated["ablation"]["firings"] == sum(row[3] == "answer" for row in old)


def test_no_rule_can_read_the_label_or_another_coders(workspace, command):
    chance = random.Random(0)
    rows = [
        [*row[:3], label, label, {"x": "1", "y": "0"}[label]]
        for row in dialogues(10)
        for label in [chance.choice("xy")]
    ]
    tests = [("act", "x"), ("second", "x"), ("third", "1")]
    rules = [f'(defrule sees-{key} :in ((:where {key} "{value}") (:start) (:any)))' for key, value in tests]
    Path("rules/peek.rules").write_text("\n".join(rules), "utf-8")
    save("random.csv", rows, [*HEADER, "second", "third"])
    assert command("search", "--rule", "sees-third", "random.csv", "-f", "json").records[0]["hits"]
    (report,) = command("train", "random.csv", "--label", "act", "-f", "json").records
    assert report["figures"]["accuracy"]["value"] < 70


def test_a_table_sorted_by_class_is_not_scored_on_its_order(workspace, command):
    rows = [[f"{thing}です。", label] for label in "xy" for thing in THINGS * 2]
    (report,) = command(
        "train", save("sorted.csv", rows, ["text", "topic"]), "--label", "topic", "-f", "json"
    ).records
    assert "stretches" in report["split"] and "sorted by class" in report["notes"][0]
    assert report["figures"]["accuracy"]["value"] <= 60


def test_classifiers_and_outline_models_leave_each_other_alone(trained, command):
    (first,) = Path("models/labels").iterdir()
    before = first.read_bytes()
    command("train", save("other.csv", dialogues(4), [*HEADER[:3], "../a:b*"]), "--label", "../a:b*")
    assert sorted(path.parent.name for path in Path("models").rglob("*.npz")) == ["labels", "labels"]
    assert not command("train").status and not command("train", "--restore").status
    assert first.read_bytes() == before
    assert "../a:b*" in command("classify", "acts.csv", "--label", "nothing").err


def test_a_comment_asks_for_no_new_training(trained, command):
    Path("rules/notes.rules").write_text("; to do\n", "utf-8")
    lexicon = Path("lexicons/conjunction.yaml")
    lexicon.write_text("# checked\n" + lexicon.read_text("utf-8"), "utf-8")
    ran = command("classify", "acts.csv", "--label", "act")
    assert not ran.status and "have changed" not in ran.err


def test_diff_shows_what_an_edit_does_to_classes_and_scores(trained, command):
    Path("lexicons/mine.yaml").write_text("classes:\n  pastime: [映画, 将棋]\n", "utf-8")
    assert "have changed" in command("classify", "acts.csv", "--label", "act").err
    (record,) = command("diff", "acts.csv", "--label", "act", "-f", "json").records
    assert record["edits"] and (record["classifier"]["items"], record["classifier"]["changed"]) == (120, 0)
    assert record["classifier"]["scores"]["after"]["accuracy"]["value"] > 90
    assert "With the edits, macro F1" in command("diff", "acts.csv", "--label", "act").out


@pytest.mark.parametrize(
    ("labels", "name", "message"),
    [
        ("xyxy", "atc", "Did you mean act?"),
        ("xx  ", "act", "every label in act is x"),
        ("    ", "act", "there are no labels"),
        ("abcd", "act", "4 classes for 4 items"),
        ("xyxy", "発話", "read as the text"),
    ],
)
def test_a_column_that_cannot_be_learned_is_refused(workspace, command, labels, name, message):
    rows = [[*row[:3], label] for row, label in zip(dialogues(1), labels, strict=False)]
    ran = command("train", save("bad.csv", rows), "--label", name)
    assert ran.status == 1 and message in ran.err and not Path("models").exists()


def test_three_labels_are_enough_to_train(workspace, command):
    save("tiny.csv", [["雨。", "x"], ["！", "y"], ["雪。", "x"]], ["text", "act"])
    assert "too few to learn" in command("train", "tiny.csv", "--label", "act").out
    assert len(classes(command("classify", "tiny.csv", "--label", "act", "-f", "json"))) == 3


def test_a_damaged_classifier_is_named_with_its_remedy(trained, command):
    (file,) = Path("models/labels").iterdir()
    file.write_bytes(file.read_bytes()[:5000])
    ran = command("classify", "acts.csv", "--label", "act", "-f", "json")
    assert ran.status == 1 and file.name in ran.err and "--label act" in json.loads(ran.out)["error"]


def test_the_listing_gives_the_address_and_number_that_trace_takes(trained, command):
    rows = [["x", "A", "釣りです。好きですか。"], ["y", "A", "雨でした。"], ["x", "B", "はい。"]]
    lines = command("classify", save("new.csv", rows, HEADER[:3]), "--label", "act").out.splitlines()
    assert [lines[0], lines[3]] == ["new.csv#x", "new.csv#y"]
    sentence, *row, name, _, text = lines[2].split()
    assert (row, text) == (["row", "4"], "はい。")
    (traced,) = command("trace", lines[0], "--label", "act", "--sentence", sentence, "-f", "json").records
    assert [(item["text"], item["chosen"]) for item in traced["decisions"]] == [(text, name)]
