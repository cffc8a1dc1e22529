"""An output replaces the workbench's own unedited output, and nothing that a person wrote or edited."""

import shutil
from pathlib import Path

import pytest

from tests.views.outlined import subtitles

TALK = subtitles(*((15 * n, 15 * n + 15, "さて、なぜ雨は降るのでしょうか。") for n in range(6)))
OUTPUTS = [
    ("outline talk.vtt -f corpus -o draft.md", "draft.md"),
    ("outline talk.vtt -f corpus -o drafts/", "drafts/talk.md"),
    ("outline talk.vtt -o notes.md", "notes.md"),
    ("outline talk.vtt -f youtube -o chapters/", "chapters/talk.chapters.txt"),
    ("outline talk.vtt -o page.html", "page.html"),
    ("outline talk.vtt -o out.json", "out.json"),
    ("trace talk.vtt -o talk.ann", "talk.ann"),
    ("tokens talk.vtt -o talk.conllu", "talk.conllu"),
    ("search なぜ talk.vtt -o hits.csv", "hits.csv"),
    ("search なぜ talk.vtt -o hits.txt", "hits.txt"),
]


@pytest.fixture(autouse=True)
def talk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("talk.vtt").write_bytes(TALK.encode())


def change_the_input():
    Path("talk.vtt").write_bytes(TALK.replace("雨", "雪").encode())


@pytest.mark.parametrize(("line", "name"), OUTPUTS)
def test_an_output_is_replaced_until_it_is_edited_and_then_only_by_force(command, line, name):
    arguments, output = line.split(), Path(name)
    assert command(*arguments).status == 0
    change_the_input()
    assert command(*arguments).status == 0
    written = output.read_bytes()
    assert "雪".encode() in written

    edited = written.replace("雪".encode(), "霰".encode())
    output.write_bytes(edited)
    ran = command(*arguments)
    assert (ran.status, "--force" in ran.err, output.read_bytes()) == (1, True, edited)
    assert (command(*arguments, "--force").status, output.read_bytes()) == (0, written)
    assert not list(Path().rglob("*.tmp"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes.txt", "覚え書き"),
        ("other/rules/mine.rules", "(defrule mine :in ((:surf 山)))"),
        ("other/lexicons/mine.yaml", "classes: {}"),
        ("other/dictionary.csv", "塩田跡"),
        ("other/corpora/gold.jsonl", '{"file": "a.wav", "text": "雨だ。"}'),
        ("hits.csv", "\ufefffile,document,sentence,start,end,left,text,right,label\r\n"),
    ],
)
def test_a_users_file_is_kept(command, name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode())
    assert command("search", "なぜ", "talk.vtt", "-o", name).status == 1
    assert Path(name).read_bytes() == content.encode()


@pytest.mark.parametrize(("name", "content"), [("empty.md", ""), ("x.json", "old"), ("run.log", "old")])
def test_an_empty_or_scratch_file_is_replaced(command, name, content):
    Path(name).write_bytes(content.encode())
    assert command("tokens", "talk.vtt", "-f", "json", "-o", name).records == []
    assert Path(name).read_bytes().startswith(b'{"file"')


@pytest.mark.parametrize(
    ("line", "is_editable"),
    [
        ("tokens talk.vtt -f json", False),
        ("outline talk.vtt -f text", False),
        ("outline talk.vtt -f html", False),
        ("outline talk.vtt -f corpus", True),
        ("search なぜ talk.vtt -f csv", True),
    ],
)
def test_without_a_record_an_editable_format_is_replaced_only_by_the_same(command, line, is_editable):
    assert command(*line.split(), "-o", "first.txt").status == 0
    shutil.copy("first.txt", "second.txt")
    shutil.copy("first.txt", "third.txt")
    assert command(*line.split(), "-o", "second.txt").status == 0
    change_the_input()
    assert command(*line.split(), "-o", "third.txt").status == is_editable


def test_brats_text_stays_with_its_edited_annotations_and_is_never_forced(command):
    arguments = "trace", "talk.vtt", "-o", "talk.ann"
    command(*arguments)
    Path("talk.ann").write_bytes(b"corrected")
    change_the_input()
    assert (command(*arguments).status, Path("talk.txt").read_bytes()) == (1, TALK.encode())
    Path("talk.txt").write_bytes(b"mine")
    assert (command(*arguments, "--force").status, Path("talk.txt").read_bytes()) == (1, b"mine")


def test_force_replaces_no_input(command):
    assert command("outline", "talk.vtt", "-o", "talk.vtt", "--force").status == 1
    assert Path("talk.vtt").read_bytes() == TALK.encode()


def test_force_replaces_no_file_that_is_being_updated(command, workspace):
    rules = Path("rules/words.rules").read_bytes()
    assert command("init", ".", "--update", "-o", "rules/words.rules", "--force").status == 1
    assert Path("rules/words.rules").read_bytes() == rules


def test_a_report_never_takes_a_models_place_and_is_refused_before_training(command, workspace):
    Path("models").mkdir()
    Path("notes.txt").write_bytes(b"mine")
    assert command("train", "-o", "models/current.npz", "--force").status == 1
    assert command("train", "-o", "notes.txt").status == 1
    assert not list(Path("models").iterdir())
