import pytest

SPLIT = '(defrule aside\n  :in ((:surf "ところで")))\n'
UNTIDY = '( defrule aside\r\n:in ((:text "ところで")))  ; 話題転換\r\n'


@pytest.fixture
def rules(tmp_path, monkeypatch):
    for name in ("rules", "lexicons"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path)
    return tmp_path / "rules"


def test_check_says_where_what_and_how_to_mend_it(rules, command):
    (rules / "a.rules").write_text(SPLIT, encoding="utf-8")
    ran = command("check")
    assert ran.status == 1
    assert ran.out.splitlines()[:4] == [
        'rules/a.rules:2:15: error: "ところで" never matches as one morpheme',
        '    2 |   :in ((:surf "ところで")))',
        "      |               ^^^^^^^^^^",
        '   UniDic splits it as ところ|で. Write (:text "ところで").',
    ]


def test_check_gives_one_record_a_file_and_can_be_narrowed(rules, command):
    (rules / "a.rules").write_text(SPLIT, encoding="utf-8")
    (rules / "b.rules").write_text('(defrule b :in ((:surf ("さて" "では"))))', encoding="utf-8")
    first, second = command("check", "-f", "json").records
    assert (first["problems"][0]["line"], first["problems"][0]["column"], "error" in first) == (2, 15, True)
    assert (second["problems"][0]["severity"], "error" in second) == ("warning", False)
    assert command("check", "rules/b.rules").status == 0
    assert command("check", "rules/b.rules", "--strict").status == 1


def test_fmt_checks_then_writes_and_keeps_line_ends(rules, command):
    path = rules / "a.rules"
    path.write_bytes(UNTIDY.encode())
    assert command("fmt", "--check").status == 1
    assert path.read_bytes() == UNTIDY.encode()
    assert command("fmt", "-f", "json").records == [{"file": "rules/a.rules", "changed": True}]
    assert path.read_bytes().decode() == '(defrule aside\r\n  :in ((:text "ところで")))  ; 話題転換\r\n'
    assert command("fmt", "--check").status == 0


@pytest.mark.parametrize("wrong", ['(defrule b  :in ((:surf "は"))', '(defrule b)  :in ((:surf "は"))'])
def test_fmt_leaves_a_file_with_errors_alone_and_does_the_others(rules, command, wrong):
    (rules / "a.rules").write_bytes(UNTIDY.encode())
    (rules / "b.rules").write_bytes(wrong.encode())
    ran = command("fmt")
    assert (ran.status, (rules / "b.rules").read_bytes()) == (1, wrong.encode())
    assert "rules/b.rules:1" in ran.err
    assert "Formatted rules/a.rules" in ran.out


def test_fmt_is_a_filter_for_editors(process):
    running = process("fmt", "-", stdin=-1)
    assert (
        running.communicate("（defrule  a :in ((:any))）".encode())[0].strip() == b"(defrule a :in ((:any)))"
    )


def test_a_report_is_not_written_to_a_name_meant_as_a_folder(workspace, command):
    ran = command("check", "-o", "new/")
    assert ran.status == 1 and "is a folder" in ran.err and not (workspace / "new").exists()
