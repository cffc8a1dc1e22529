import json

import pytest

from workbench.authoring.coverage.arms import unreached_arms
from workbench.pipeline import batch
from workbench.pipeline.corpora import default_texts
from workbench.pipeline.workspace import Workspace

RULES = """
(defrule noun :label group :in ((:pos "名詞")))
(defrule compound :label group :in ((:pos "名詞" {2,})))
(defrule whale :in ((:surf "鯨")))
"""
SECTION = "## 節\n{}、[地域医療]{{+1}}の話です。\n雨が降る。\n風も吹く。\n雪は降る。\n"


@pytest.fixture
def small(tmp_path, monkeypatch):
    text = "".join(SECTION.format(head) for head in ["さて", "お次は"] * 6)
    files = {
        "rules/a.rules": RULES,
        "lexicons/cue.yaml": "classes: {shift: [さて, さてさて]}",
        "corpora/a.md": text,
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(content, "utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def by_rule(command):
    return {own["rule"]: own for own in command("coverage", "-f", "json").records[0]["rules"]}


def test_hits_wins_conflicts_and_labels(small, command):
    rules = by_rule(command)
    noun, compound, cue = rules["noun"], rules["compound"], rules["cue/shift/さて"]
    assert noun["hits"] - noun["wins"] == 24 and noun["lost_to"] == {"compound": 24}
    assert (compound["on_phrases"], compound["in_phrase_texts"], noun["on_phrases"]) == (12, 12, 0)
    # The first さて opens the text, which is no boundary.
    assert (cue["wins"], cue["at_boundaries"], cue["at_gaps"], cue["before_boundaries"]) == (6, 5, 5, 0)
    assert all(own["seconds"] > 0 for own in rules.values())


def test_the_view_names_dead_rules_and_entries(small, command):
    dead = command("coverage").out.partition("Never matched: 2 of 5")[2]
    assert "lexicons/cue.yaml: さてさて" in dead and "rules/a.rules: whale" in dead


def test_proposals_load_as_a_lexicon_and_fire_as_counted(small, command):
    proposals = command("coverage", "-f", "json").records[0]["proposals"]
    assert [(one["text"], one["at_boundaries"]) for one in proposals if one["kind"] == "opening-head"] == [
        ("お次は", 6)
    ]

    assert command("coverage", "--propose", "-o", "lexicons/new.yaml").status == 0
    rules = by_rule(command)
    for one in proposals:
        assert rules[f"new/{one['kind']}/{one['text']}"]["hits"] >= one["sentences"]
    assert command("coverage", "-f", "json").records[0]["proposals"] == []


@pytest.mark.parametrize(
    "rules, unreached",
    [
        ('(defrule a :in ((:or (:surf "雨") (:surf "雪"))) :examples ("雨だ。"))', [("a", 2)]),
        ('(defrule a :in ((:or (:surf "雨") (:pos "名詞"))) :examples ("雨だ。" "雪だ。"))', []),
        ('(defrule a :in ((:or (:pos "名詞") (:surf "雨"))) :examples ("雨だ。"))', [("a", 2)]),
        (
            '(defrule a :in ((:any) (:not-right (:or (:surf "だ") (:surf "が"))))'
            ' :counter-examples ("【雨】だ。"))',
            [("a", 2)],
        ),
        (
            '(defpattern sky :in ((:or (:surf "雨") (:surf "雪") (:surf "風"))))\n'
            '(defrule a :in ((:use sky)) :examples ("雨だ。"))\n'
            '(defrule b :in ((:use sky) (:surf "が")) :examples ("風が吹く。"))\n'
            '(defrule c :in ((:surf "雪")) :examples ("雪だ。"))',
            [("sky", 2)],
        ),
        (
            '(defrule a :in ((:surf "雨") (:next-sentence (:or (:text "傘を") (:surf "雪") (:surf "雨"))))'
            ' :examples ("【雨】だ。傘を差す。" "雪と雨だ。"))',
            [("a", 2), ("a", 3)],
        ),
        (
            '(defrule a :in ((:and (:any +) (:or (:text "雨が降る") (:text "雨が") (:text "が降る")))'
            ' (:surf "。")) :examples ("雨が降る。"))',
            [("a", 2)],
        ),
    ],
)
def test_arms_that_no_example_reaches(tmp_path, rules, unreached):
    arms = unreached_arms(Workspace(tmp_path, {"rules/a.rules": rules}))
    assert [(arm.owner, arm.number) for arm in arms] == unreached


def test_arms_are_tested_again_only_when_a_file_that_they_depend_on_changes(tmp_path, monkeypatch):
    rules = '(defrule a :in ((:or (:label wet) (:surf "風"))) :examples ("【雨】だ。"))'

    def unreached(word, other=""):
        wet = f'(defrule wet :in ((:surf "{word}")))'
        sources = {"rules/a.rules": rules, "rules/wet.rules": wet, "rules/other.rules": other}
        return [arm.number for arm in unreached_arms(Workspace(tmp_path, sources))]

    assert unreached("雨") == [2]
    assert unreached("雪") == [1, 2]
    assert unreached("雪", '(defrule rain :label wet :in ((:surf "雨")))') == [2]
    assert unreached("雪") == [1, 2]
    monkeypatch.setattr("workbench.authoring.coverage.arms.ArmTester", None)
    assert unreached("雪", '(defrule sky :in ((:surf "空")))') == [1, 2]


@pytest.mark.parametrize("name", ["mine.md", "talks/mine.txt"])
def test_the_samples_count_only_until_there_is_a_corpus_of_ones_own(workspace, command, name):
    (workspace / "corpora" / "README.md").write_text("コーパスの説明。", "utf-8")
    assert len(default_texts(workspace).names) > 30
    (workspace / "corpora" / "README.md").unlink()
    file = workspace / "corpora" / name
    file.parent.mkdir(exist_ok=True)
    file.write_text(SECTION.format("お次は") * 6, "utf-8")
    ran = command("coverage", "-f", "json")
    assert ran.records[0]["texts"] == 1 and "31 of the samples" in ran.err
    assert command("coverage", "--propose").out == command("coverage", file, "--propose").out


def test_articles_are_joined_from_the_analysis_that_a_search_cached(small, command, monkeypatch):
    sections = [{"start": 0, "title": "天気"}]
    articles = [
        {"id": str(n), "sentences": ["さて、雨だ。", "風だ。" * n], "sections": sections} for n in range(1, 6)
    ]
    (small / "a.jsonl").write_text("\n".join(map(json.dumps, articles)), "utf-8")
    monkeypatch.setattr(batch, "SMALLEST_CACHED", 0)
    assert command("search", "雨", "a.jsonl").status == 0
    monkeypatch.delattr(batch.Batch, "_read")
    (record,) = command("coverage", "a.jsonl", "--rule", "cue", "-f", "json").records
    assert (record["texts"], record["boundaries"], record["rules"][0]["at_boundaries"]) == (1, 4, 4)
