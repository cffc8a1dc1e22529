import random
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from workbench.authoring.diff import firings as diffing
from workbench.authoring.diff.edits import compare_rules
from workbench.authoring.diff.file_edits import DICTIONARY_EDIT
from workbench.corpus.corpus import Corpus
from workbench.corpus.excerpts import excerpts
from workbench.pipeline import shipped_files
from workbench.pipeline.workspace import Workspace
from workbench.readers.reading import read_string
from workbench.rules.loading import parse_rules
from workbench.rules.matching import prefilter

RULES = """
(defpattern noun :in ((:pos "名詞")))
(defedit drop-comma :in ((:pos "読点")) :out ())
(defrule compound :label group :in ((:use noun +)))
(defrule topic :in ((:label group) (:surf "は")))
(defrule why :in ((:surf "なぜ") (:as ?x (:any +)) (:surf "の") (:surf "か"))
  :out ((:copy ?x :edit (drop-comma) :inflect past) (:text "理由")))
"""
CUES = """
left: (:start)
classes:
  shift: [さて, では]
  reason: [なぜ]
inflection:
  past: [{ctype: 下一段, from: る, to: た}]
"""
TEXT = "さて、地域医療は大切だ。なぜ電車が、遅れるのか。新しい駅はまだない。では次の話をする。"


def state(rules=RULES, cues=CUES, dictionary=b""):
    return Workspace(
        Path("none"), {"rules/a.rules": rules, "lexicons/cue.yaml": cues}, dictionary, packaged=True
    )


def compared(old, new, *batches):
    """The edits and their effects, with each list of strings as a batch of its entry."""
    corpora = [analysed(new, strings) for strings in batches]
    runner = SimpleNamespace(
        workspace=new, values=lambda job, _: [part for corpus in corpora for part in job(corpus, new)]
    )
    return diffing.compare_firings(runner, old)[0]


def analysed(workspace, strings):
    documents = [read_string(string, name=str(index)) for index, string in enumerate(strings)]
    return workspace.analyse(Corpus.concatenate(documents))


def effects(new, text=TEXT):
    return [
        (edit.edit.name, effect.kind, (effect.new or effect.old).name, effect.knock_on, change.text)
        for edit in compared(state(), new, [text])
        for effect in edit.effects
        for change in effect.first
        if effect.kind != "reanalysed"
    ]


def edits(rules=RULES, cues=CUES):
    found, _ = compare_rules(state().ruleset, parse_rules(state(rules, cues).sources))
    return [(edit.rule.name, edit.kind, *edit.through) for edit in found]


@pytest.mark.parametrize(
    "old, new",
    [
        ("(defrule topic", '; A comment.\n\n(defrule topic :doc "主題" :examples ("【雨は】嫌だ。")\n'),
        ("(:use noun +)", '(:品詞 "名詞" +)'),
        ("drop-comma", "no-comma"),
    ],
)
def test_what_keeps_the_meaning_is_no_edit(old, new):
    assert edits(RULES.replace(old, new)) == []


def test_an_edit_of_a_shared_part_is_an_edit_of_its_users():
    assert edits(RULES.replace('"名詞"', '"普通名詞"')) == [("compound", "edited", "noun")]
    assert edits(RULES.replace('"読点"', '"補助記号"')) == [("why", "edited", "drop-comma")]
    assert edits(cues=CUES.replace("to: た", "to: ない")) == [("why", "edited", "past")]
    shared = edits(cues=CUES.replace("(:start)", "(:any)"))
    assert [name for name, _ in shared] == ["cue/shift/さて", "cue/shift/では", "cue/reason/なぜ"]


def test_moving_an_entry_that_ties_with_none_is_not_reported():
    assert compared(state(), state(cues=CUES.replace("さて, では", "では, さて")), [TEXT]) == []


def test_another_class_is_a_change_since_cues_are_weighed_by_class():
    found = effects(state(RULES.replace("defrule topic", "defrule topic :class theme")))
    assert ("topic", "changed", "topic", False, "地域医療は") in found


def test_knock_on_effects_stand_under_the_edit_that_caused_them():
    rules = RULES.replace("((:use noun +))", '((:surf "新しい" ?) (:use noun +))')
    assert sorted(effects(state(rules, CUES.replace(", では", "")))) == [
        ("compound", "gained", "compound", False, "新しい駅"),
        ("compound", "gained", "topic", True, "新しい駅は"),
        ("compound", "lost", "compound", False, "駅"),
        ("compound", "lost", "topic", True, "駅は"),
        ("cue/shift/では", "lost", "cue/shift/では", False, "では"),
    ]


def test_another_paraphrase_of_the_same_span_is_a_change():
    assert effects(state(RULES.replace("理由", "わけ"))) == [
        ("why", "changed", "why", False, "なぜ電車が、遅れるのか")
    ]


def test_a_word_in_the_user_dictionary_is_an_edit_too():
    found = effects(
        state(dictionary="ゆる走り,ユルハシリ,名詞-普通名詞-一般\n".encode()), "朝にゆる走りをする。"
    )
    assert ("the user dictionary", "gained", "compound", False, "ゆる走り") in found


ELEMENTS = ['(:pos "名詞")', '(:pos "名詞" +)', '(:pos "助詞")', '(:surf "は")', '(:text "のか")', "(:any ?)"]
ELEMENTS += ["(:use part)", '(:not-left (:surf "の"))', "(:class shift)", '(:surf "駅")', "(:inside cue)"]
SENTENCES = [*TEXT.split("。")[:-1], "駅の前の店は安いのか", "雨は雨だ", "では、駅はどこなのか", "走る"]


RELATIONS = ["next-sentence", "previous-sentence :within 2", "next-turn", "previous-turn"]
ASSERTIONS = ["(:turn-start)", '(:where speaker "A")', '(:not-left (:where speaker "B"))']


def random_rule(chance, number, discourse=False):
    layer = chance.randrange(3)
    uses = [form.format(below) for below in range(layer) for form in ("(:label l{})", "(:not (:label l{}))")]
    pattern = " ".join(chance.choices(ELEMENTS + 2 * uses, k=1 if discourse else chance.randint(1, 3)))
    if discourse and layer:
        related = chance.choice([*uses[::2], *uses[::2], '(:surf "雨")', *ASSERTIONS])
        for _ in range(chance.choice([1, 1, 2])):
            related = f"(:{chance.choice(['', 'not-'])}{chance.choice(RELATIONS)} {related})"
        pattern += chance.choice([related] * 4 + ASSERTIONS)
    elif discourse:
        pattern = f'(:surf "{chance.choice("雨駅次店")}")'
    out = chance.choice(["", "", ':out ((:text "一"))', ":out ((:copy ?x :edit (cut)))"] if layer else [""])
    priority = chance.randrange(2)
    return f"(defrule r{number} :label l{layer} :priority {priority} :in ((:as ?x {pattern} (:any))) {out})"


def random_state(chance, rules):
    fixed = [f'(defrule floor{layer} :label l{layer} :in ((:surf "店")))' for layer in range(3)]
    part = chance.choice(['(:pos "動詞")'] * 4 + ['(:surf "の")'])
    cut = chance.choice(["(:label l0)"] * 4 + ['(:surf "は")'])
    shared = f"(defpattern part :in ({part})) (defedit cut :in ({cut}) :out ())"
    return state(
        "\n".join([shared, *fixed, *rules]), CUES.replace("では", chance.choice(["では"] * 4 + ["駅"]))
    )


def winners(workspace, batches):
    return Counter(
        (document.name, firing.sentence + 1, start, firing.text, firing.rule.name, firing.output)
        for strings in batches
        for document in workspace.annotate(analysed(workspace, strings)).documents
        for firing in document.firings
        if firing.lost_to is None
        for first in [document.morphemes.starts[firing.start]]
        for start in document.source_span(first, first + 1)[:1]
    )


@pytest.mark.parametrize("discourse", [False, True])
@pytest.mark.parametrize("seed", range(50))
def test_the_partial_rerun_finds_what_a_full_one_does(seed, discourse, monkeypatch):
    chance = random.Random(seed)
    monkeypatch.setattr(diffing, "SMALLEST_ALONE", chance.choice([0, 40, 10_000]))
    monkeypatch.setattr(diffing, "LARGEST_POOL", chance.choice([0, 10_000]))
    monkeypatch.setattr(prefilter, "FEW_SENTENCES", chance.choice([0.01, 0.5]))
    rules = [random_rule(chance, number, discourse) for number in range(8)]
    old = random_state(chance, rules)
    for _ in range(chance.randint(1, 2)):
        at = chance.randrange(len(rules))
        taken = rules.pop(at)
        again = random_rule(chance, taken.split()[1][1:], discourse)
        added = [taken, random_rule(chance, 10 + chance.randrange(10**6), discourse)]
        for rule in chance.choice([[], [taken], [again], added, [taken.replace("priority 0", "priority 2")]]):
            rules.insert(chance.choice([at, 0]), rule)
    new = random_state(chance, rules)
    strings = ["。".join(chance.sample(SENTENCES, 4)) + "。" for _ in range(4)]
    if discourse:  # long and mostly idle, so that the excerpts have edges
        lines = [chance.choices(SENTENCES + ["走る"] * 30, k=40) for _ in range(2)]
        strings[2:] = ["".join(f"{chance.choice('AAB')}：{line}。\n" for line in talk) for talk in lines]
    batches = [strings, strings[:1], ["", strings[0], strings[3]]]

    found = compared(old, new, *batches)

    patched = winners(old, batches)
    for effect in (effect for edit in found for effect in edit.effects):
        assert effect.count == len(effect.first)
        for change in effect.first:
            place = change.document, change.sentence, change.start, change.text
            if effect.old:
                patched[*place, effect.old.name, change.old_output] -= 1
            if effect.new:
                patched[*place, effect.new.name, change.new_output] += 1
    assert patched == winners(new, batches)
    assert DICTIONARY_EDIT not in [edit.edit for edit in found]


def test_a_firing_changes_because_its_neighbour_gains_a_label():
    rules = RULES + '(defrule closing :in ((:surf "ない") (:next-sentence (:class shift))))'
    without = state(rules, CUES.replace(", では", ""))
    (edit,) = compared(without, state(rules), [TEXT])
    assert [(effect.new.name, effect.knock_on, effect.first[0].sentence) for effect in edit.effects] == [
        ("cue/shift/では", False, 4),
        ("closing", True, 3),
    ]


def test_excerpts_keep_their_places_and_gain_no_neighbours():
    corpus = analysed(state(), ["雨だ。\n\n風だ。 雪だ。雲だ。", "朝だ。夜だ。"])
    chosen = np.array([0, 2, 3, 4])
    part = excerpts(corpus, chosen)
    assert [(each.name, each.info[0].first_sentence, each.body) for each in part.documents] == [
        ("0", 0, "雨だ。"),
        ("0", 2, "雪だ。雲だ。"),
        ("1", 0, "朝だ。"),
    ]
    assert np.array_equal(part.sentences_in_source(), np.array(corpus.sentences_in_source())[:, chosen])
    assert "".join(part.morphemes.field("base", index) for index in range(len(part.morphemes))) == part.body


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
