import re
import shutil
import subprocess
from pathlib import Path

import pytest

from workbench.pipeline import shipped_files


def add_cue(folder):
    (folder / "lexicons" / "mine.yaml").write_text("classes:\n  wash: [洗剤]\n", "utf-8")


@pytest.mark.parametrize("has_record", [True, False])
def test_an_untrained_workspace_is_compared_with_the_version_that_made_it(tmp_path, command, has_record):
    base = shipped_files.read_base(tmp_path)  # that of version 0.1.0
    shipped_files.write_files(tmp_path, base)
    if has_record:
        shipped_files.write_base(tmp_path, base)
    add_cue(tmp_path)
    ran = command("diff", tmp_path / "corpora/example.txt", "--firings", "-w", tmp_path, "-f", "json")
    assert len(ran.records[0]["edits"]) == 1


def test_a_missing_file_is_an_error_also_without_edits(workspace, command):
    assert command("diff", "absent.txt").status == 1
    ran = command("diff", "corpora/example.txt", "absent.txt", "-f", "json")
    assert ran.status == 1 and [error["file"] for error in ran.records[0]["errors"]] == ["absent.txt"]


def test_a_new_workspace_is_compared_with_the_packaged_one(workspace, command):
    assert command("diff", "corpora/example.txt").out == "Nothing differs from the packaged workspace.\n"
    add_cue(workspace)
    ran = command("diff", "corpora/example.txt", "--firings", "--limit", 1)
    assert "mine/wash/洗剤  added" in ran.out and "lexicons/mine.yaml:2" in ran.out
    assert ran.out.count("【洗剤】") == 1

    (record,) = command("diff", "corpora/example.txt", "--firings", "-f", "json").records
    source = (workspace / "corpora" / "example.txt").read_bytes().decode()
    firings = record["edits"][0]["effects"][0]["firings"]
    assert [source[one["start"] : one["end"]] for one in firings] == ["洗剤"] * source.count("洗剤")


def git(*arguments):
    if not shutil.which("git"):
        pytest.skip("needs git")
    author = ["-c", "user.name=t", "-c", "user.email=t@example.org"]
    subprocess.run(["git", *author, *arguments], check=True, capture_output=True)


def test_a_git_revision_and_a_folder(workspace, command, tmp_path_factory):
    add_cue(workspace)
    other = shutil.copytree(workspace, tmp_path_factory.mktemp("other") / "copy")
    git("init")
    git("add", "rules", "lexicons")
    git("commit", "-m", "First")
    (workspace / "lexicons" / "mine.yaml").unlink()
    for against in ("HEAD", other):
        (record,) = command(
            "diff", "corpora/example.txt", "--firings", "--against", against, "-f", "json"
        ).records
        assert [(edit["rule"], edit["kind"]) for edit in record["edits"]] == [("mine/wash/洗剤", "removed")]
    ran = command("diff", "--against", "no-such-branch")
    assert ran.status == 1 and "neither a folder nor a git revision" in ran.err


def test_a_bad_file_does_not_stop_the_others(workspace, command):
    add_cue(workspace)
    ran = command("diff", "absent.txt", "corpora/example.txt", "--firings")
    assert ran.status == 1 and "absent.txt" in ran.err and "【洗剤】" in ran.out


def test_outlines_and_scores_since_the_last_training(workspace, command):
    corpus = [str(path) for path in sorted((workspace / "corpora" / "samples").glob("*-01-*.md"))]
    add_cue(workspace)
    assert command("train", *corpus).status == 0
    assert command("diff", *corpus).out == "Nothing differs from the last training.\n"

    def starts():
        (outline,) = command("outline", "corpora/example.txt", "-f", "json").records
        return {segment["start"] for segment in outline["segments"]}

    before = starts()
    for lexicon in ("opener", "head-expression", "conjunction"):
        file = workspace / "lexicons" / f"{lexicon}.yaml"
        file.write_text(
            "not-right: (:any)\n" + file.read_text("utf-8").replace("\nnot-right:", "\n#"), "utf-8"
        )
    (record,) = command("diff", "corpora/example.txt", *corpus, "-f", "json").records
    moves = [
        move for entry in record["outlines"] if entry["file"].endswith(".txt") for move in entry["boundaries"]
    ]
    lost, gained = ({move[side]["start"] for move in moves if move[side]} for side in ("old", "new"))
    assert record["outlines"] and before - lost | gained == starts()
    assert record["scores"] == [{"corpus": "samples", "documents": 0, "left_out": 3, "old": {}, "new": {}}]
    items = [
        move[side]
        for entry in record["outlines"]
        for move in entry["boundaries"] + entry["phrases"]
        for side in move
    ]
    assert {item["right"] for item in items if item} == {None}
    out = " ".join(command("diff", *corpus).out.split())
    assert "before" not in out and "labelled)" not in out and "3 texts" in out and "evaluate --without" in out


def replace_in(file, old, new):
    text = Path(file).read_text("utf-8")
    assert old in text
    Path(file).write_text(text.replace(old, new), "utf-8")


def outlines(command, *arguments):
    """What `outline` gives for each file, without the scores."""
    return {
        record["file"]: (
            [(segment["start"], segment["title"]) for segment in record["segments"]],
            [
                (phrase["start"], phrase["end"], phrase["text"], phrase["passage"])
                for phrase in record["phrases"]
            ],
        )
        for record in command("outline", *arguments, "-f", "json").records
    }


def test_scores_are_those_of_evaluate_on_the_unseen_documents(workspace, command):
    (workspace / "mine").mkdir()
    for index, sample in enumerate(sorted((workspace / "corpora" / "samples").glob("*-01-*.md"))):
        text = sample.read_text("utf-8") + "これで終わる。\n" * (index > 0)
        (workspace / "mine" / f"{index}.md").write_text(text, "utf-8")

    def f1():
        (record,) = command("evaluate", "mine/1.md", "mine/2.md", "-f", "json").records
        return pytest.approx(record["figures"]["f1"]["value"], abs=0.06)

    before = f1()
    replace_in("lexicons/opener.yaml", "\nleft:", "\nnot-right: (:any)\nleft:")
    (scores,) = command("diff", "mine", "-f", "json").records[0]["scores"]
    assert (scores["documents"], scores["left_out"]) == (2, 1)
    assert (scores["old"]["f1"], scores["new"]["f1"]) == (before, f1())
    assert "Left out: 1 text " in command("diff", "mine").out


def test_a_word_list_changes_the_headings_that_outline_gives(workspace, command):
    files = sorted(Path("corpora/samples").glob("talk-0[1-4]*"))
    before = outlines(command, *files)
    replace_in("lexicons/headings.yaml", "オープニング", "冒頭")
    after = outlines(command, *files)
    (record,) = command("diff", *files, "-f", "json").records
    assert [(edit["rule"], edit["file"]) for edit in record["edits"]] == [
        ("word list headings/frame", "lexicons/headings.yaml")
    ]
    assert [entry["file"] for entry in record["outlines"]] == [
        file for file in after if after[file] != before[file]
    ]
    assert record["outlines"][0]["headings"][0]["new"]["text"] == "冒頭"
    assert "冒頭" in command("diff", *files).out


@pytest.mark.parametrize(
    "file, text, said",
    [
        ("rules/mine.rules", "(quiet filler)", "quiet label filler  added"),
        ("rules/mine.rules", '(defpattern spare :in ((:surf "雨")))', "named pattern spare  added"),
        ("rules/mine.rules", '(defedit spare :in ((:surf "雨")) :out ())', "edit spare  added"),
        (
            "lexicons/mine.yaml",
            "inflection: {spare: [{ctype: 下一段, from: る, to: た}]}",
            "form spare  added",
        ),
        ("dictionary.csv", "ゆる走り,ユルハシリ,名詞-普通名詞-一般\n", "the user dictionary  edited"),
        ("rules/mine.rules", "; A comment.", "rules/mine.rules: only comments"),
    ],
)
def test_every_file_counts(workspace, command, file, text, said):
    Path(file).write_text(text, "utf-8")
    ran = command("diff", "corpora/example.txt", "--firings")
    assert said in ran.out and file in ran.out


def test_a_folder_or_a_revision_brings_its_own_models(workspace, command, tmp_path_factory):
    untrained = shutil.copytree(workspace, tmp_path_factory.mktemp("other") / "copy")
    git("init")
    git("add", "rules", "lexicons")
    git("commit", "-m", "Untrained")
    text = "".join(
        f"## 節\nしかし、{word}が降る。\nさて、風が吹く。\nでは、外に出る。\n" for word in "雨雪霰" * 9
    )
    talk = Path("corpora/example.txt").read_text("utf-8").replace("\n\n", "\n")  # has boundaries to move
    Path("corpora/mine.md").write_text(text + talk, "utf-8")
    assert command("train").status == 0
    assert "Nothing differs" in command("diff", "--against", "HEAD").out  # the models are not tracked
    git("add", "models")
    git("commit", "-m", "Trained")
    assert "Nothing differs" in command("diff", "--against", "HEAD").out
    for against in (untrained, "HEAD~"):
        (record,) = command("diff", "--against", against, "-f", "json").records
        assert {edit["file"] for edit in record["edits"]} == {"models/current.npz"}
        assert [entry["file"] for entry in record["outlines"]] == ["corpora/mine.md"]
        assert [(scores["left_out"], scores["new"]) for scores in record["scores"]] == [(1, {})]


def test_sentence_breaks_that_an_edited_word_list_unmade(workspace, command):
    (workspace / "speech.txt").write_text(
        "今日は朝から駅まで歩きました帰りは雨なのでバスに乗りました" * 8, "utf-8"
    )
    count = len(command("tokens", "speech.txt", "-f", "json").records[0]["sentences"])
    (workspace / "lexicons" / "sentence-breaks.yaml").unlink()
    left = len(command("tokens", "speech.txt", "-f", "json").records[0]["sentences"])
    breaks = command("diff", "speech.txt", "-f", "json").records[0]["sentence_breaks"]
    assert (
        sum(entry["count"] * (1 if entry["kind"] == "lost" else -1) for entry in breaks) == count - left > 0
    )
    assert "歩きました【帰】り" in command("diff", "speech.txt").out


def test_outlines_are_compared_on_each_states_own_sentences(workspace, command):
    text = Path("corpora/example.txt").read_text("utf-8")
    Path("speech.txt").write_text(re.sub(r"[。、\s]", "", text), "utf-8")
    before = outlines(command, "speech.txt")["speech.txt"]
    Path("lexicons/sentence-breaks.yaml").unlink()
    after = outlines(command, "speech.txt")["speech.txt"]
    (changes,) = command("diff", "speech.txt", "-f", "json").records[0]["outlines"]
    lost, gained = (
        {move[side]["start"] for move in changes["boundaries"] if move[side]} for side in ("old", "new")
    )
    assert lost and {start for start, _ in before[0]} - lost | gained == {start for start, _ in after[0]}


def test_a_renamed_label_that_the_models_need_is_an_error_after_the_firings(workspace, command):
    for file in [*Path("rules").rglob("*.rules"), *Path("lexicons").glob("*.yaml")]:
        file.write_text(file.read_text("utf-8").replace("content-word", "full-word"), "utf-8")
    ran = command("diff", "corpora/example.txt")
    assert ran.status == 1 and "Firings:" in ran.out and "need the label content-word" in ran.err
