import pytest
from rich.cells import cell_len

QUESTION = "さて、なぜ若者は投票に行かないのでしょうか。"
RIVALS = """(defrule noun :label thing :in ((:pos "名詞")))
(defrule compound :label thing :in ((:as ?first (:pos "名詞")) (:pos "名詞" +))
  :out ((:copy ?first) (:text "など")))
(defrule after-shift :in ((:left (:class topic-shift) (:any)) (:any)))"""


@pytest.fixture
def rivals(tmp_path):
    path = tmp_path / "rivals.rules"
    path.write_text(RIVALS, encoding="utf-8")
    return path


def test_firings_lead_to_their_file_line_and_source_text(workspace, command):
    source = f"🇯🇵 雨だ。\r\n\r\n  {QUESTION}"
    (workspace / "a.txt").write_bytes(source.encode("utf-8-sig"))
    (record,) = command("trace", "a.txt", "--format", "json").records
    firings = record["firings"]
    assert [firing["output"] for firing in firings if firing["output"]] == ["若者が投票に行かない理由"]
    assert [firing["start"] for firing in firings] == sorted(firing["start"] for firing in firings)
    assert all(source[firing["start"] : firing["end"]] == firing["text"] for firing in firings)
    shift = next(firing for firing in firings if firing["category"] == "topic-shift")
    assert "さて" in (workspace / shift["file"]).read_text(encoding="utf-8").split("\n")[shift["line"] - 1]


def test_one_files_rules_run_alone_on_the_workspaces_classes(command, rivals):
    (record,) = command(
        "trace", "--text", "さて、地域医療だ。", "--rules", rivals, "--format", "json"
    ).records
    assert [(f["rule"], f["text"]) for f in record["firings"]] == [
        ("compound", "地域医療"),
        ("after-shift", "地域"),
    ]
    assert [(f["text"], f["lost_to"]) for f in record["lost"]] == [("地域", "compound"), ("医療", "compound")]


def test_bars_stand_under_their_spans_with_bindings_output_and_losers(command, rivals):
    lines = command("trace", "--text", "町の地域医療だ", "--rules", rivals).out.split("\n")
    assert lines[2:6] == [
        "町   の   地域 医療 だ",
        "名詞 助詞 名詞 名詞 助動詞",
        "2===      1========",
        "          2... 2...",
    ]
    assert {"?first = 地域", "=> 地域など", "医療  lost to compound (a paraphrase)"} <= set(
        map(str.strip, lines)
    )


def test_a_long_sentence_fits_80_columns(command):
    out = command("trace", "--all", "--text", QUESTION[:-1] * 5).out
    assert max(map(cell_len, out.split("\n"))) == 80


def test_a_trace_narrows_to_a_rule_or_a_sentence(command):
    text = f"雨だ。{QUESTION}"
    assert "Sentence 1" not in command("trace", "--text", text, "--rule", "さて").out
    assert "Sentence 2" not in command("trace", "--text", text, "--sentence", 1).out
    assert "Did you mean conjunction?" in command("trace", "--text", text, "--rule", "conjuction").err
    assert "no sentence 3" in command("trace", "--text", text, "--sentence", 3).err


def test_building_blocks_are_drawn_only_on_request(command):
    assert "content-word" not in command("trace", "--text", QUESTION).out
    assert "content-word" in command("trace", "--text", QUESTION, "--all").out


def test_the_caret_lines_up_under_japanese(command, tmp_path):
    (tmp_path / "a.rules").write_text('(defrule 雨 :in ((:surf "雨") (:sruf "雪")))', encoding="utf-8")
    ran = command("trace", "--text", "雨", "--rules", tmp_path / "a.rules")
    _, excerpt, caret, remedy = ran.err.splitlines()
    assert ran.status == 1
    assert cell_len(excerpt.partition(":sruf")[0]) == caret.index("^^^^^")
    assert remedy.strip() == "Did you mean :surf?"


def test_the_drafts_of_headings_are_no_paraphrases_unless_asked_for(workspace, command):
    def outputs(*options):
        (record,) = command("trace", "--text", "なぜ改革が必要ですか。", "-f", "json", *options).records
        return [firing["output"] for firing in record["firings"] if firing["output"]]

    assert outputs() == ["改革が必要な理由"]
    assert outputs("--all") == ["改革が必要な理由", "改革の必要性"]


def test_notes_are_only_on_rules_that_bear_on_the_question(workspace, command):
    (workspace / "a.txt").write_text("ほな、雨が降るやん。\n", "utf-8")
    assert not command("trace", "a.txt").err
    assert "not run" in command("trace", "a.txt", "--rule", "continuer").err
    rules = '(defrule yan :in ((:text "やん"))) (defrule answer-hai :in ((:turn-start) (:text "はい")))'
    (workspace / "rules" / "study.rules").write_text(rules, "utf-8")
    assert "without speakers: answer-hai." in command("trace", "a.txt").err
    assert not command("outline", "a.txt").err
    (workspace / "rules" / "cue.rules").write_text('(defrule hona :in ((:text "ほな")))', "utf-8")
    assert "No weight yet for hona:" in command("outline", "a.txt").err
