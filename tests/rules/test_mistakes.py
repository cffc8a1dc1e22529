"""The catalogue of mistakes. In each source, ▶ stands just before where the caret must point."""

import pytest

from workbench.errors import WorkbenchError
from workbench.pipeline.workspace import Workspace
from workbench.rules.loading import parse_pattern, parse_rules, read_rules

RULES = [
    ('▶(defrule a\n :in ((:surf "雨"))\n\n(defrule b :in ((:any)))', "never closed"),
    ('(defrule a\n :in ▶((:surf "雨")\n :out ((:text "晴")))', "never closed"),
    ('▶(defrule a :in ((:any)) :examples ("A：雨だ。\n  B：雪だ。")', "bracket is never closed"),
    ("(defrule a :in ((:any)))▶)", "closes nothing"),
    ('(defrule a :in ((:surf ▶"雨))\n :out ((:text "晴")))', "string is never closed"),
    ('(defrule a :in ((▶:sruf "雨")))', "Did you mean :surf?"),
    ("(defrule a :in ((:surf ▶雨)))", 'Write "雨"'),
    ("(defrule a :in ((:surf ▶「雨」)))", 'Write "雨"'),
    ('(defrule a :in ((:surf "雨" ▶"雪")))', "set of values"),
    ('(defrule a :in ((:surf "雨") ▶+))', None),
    ('(defrule a :in (▶:surf "雨"))', "element in brackets"),
    ('(defrule a :in ((:surf ▶"")))', "empty value"),
    ('(defrule a :in ((:surf ▶"' + "雨" * 201 + '")))', "200"),
    ("(defrule a :in ((:surf ▶/(?=雨)/)))", "RE2"),
    ("(defrule a :in ((:any ▶{201})))", "at most 200"),
    ("(defrule a :in ((:any ▶{3,1})))", "smaller number first"),
    ("(defrule ▶a :in ((:seq (:seq (:any {200}) {200}) {200})))", "20,000 states"),
    ("(defrule a :in ((:any)) :out ((:surf ▶?x)))", "never binds ?x"),
    ("(defrule a :in ((:as ?x (:any))) :out ((:copy ?x :inflect ▶past)))", "no form named past"),
    ("(defrule a :in ((:use ▶nuon))) (defpattern noun :in ((:any)))", "Did you mean noun?"),
    ("(defpattern p :in ((:use ▶p)))", "uses itself"),
    ("(defrule a :in (▶(:label b))) (defrule b :in ((:label a)))", "a uses b uses a"),
    ("(defrule a :label x :in ((:any))) (defrule b :in ((:label ▶a)))", "Write (:class a)"),
    ("(defrule a :in ((:any)))\n(defrule ▶a :in ((:any)))", "already defined at test.rules:1"),
    ('(defrule ▶a :doc "何もない")', "has no :in"),
    ("▶(defrlue a :in ((:any)))", "Did you mean defrule?"),
    ('(defrule a :in ((:any)) :examples (▶"【雨だ"))', "marks don't pair"),
    ('(defrule a :in (▶(:where boundary "yes") (:any)))', "gold label"),
    ('(defrule a :in ((:any) (:not-next-sentence ▶(:where closing "no"))))', "gold label"),
    ("(defrule a :in ((:use p))) (defpattern p :in (▶(:where 見出し /.+/) (:any)))", "a can't test 見出し"),
    ('(defrule a :in (▶(:where "column:Topic" "雨") (:any)))', "gold label"),
    ('(defcorrection a :in (▶(:where 境界 "1") (:any)) :out ((:surf "雨")))', "gold label"),
    ("▶# 雨の規則\n(defrule a :in ((:any)))", "starts with a semicolon"),
]
LEXICONS = [
    ("classes:\n  a: [雨]\n  ▶a: [雪]", "already stands on line 2"),
    ('classes:\n  a:\n    left: ▶(:where boundary "yes")\n    entries: [雨]', "gold label"),
    ("▶clases:\n  a: [雨]", "Did you mean classes?"),
    ("classes:\n▶　a: [雨]", "full-width space"),
    ("classes:\n  ▶語：しかし", "full-width"),
    ("classes:\n  a: &x [雨]\n  b: ▶*x", "aliases"),
    ("classes:\n  a: [{▶txet: 雨}]", "Did you mean text?"),
    ("classes:\n  a:\n    left: (▶:strat)\n    entries: [雨]", "Did you mean :start?"),
    ("classes:\n  a: [雨\n  b▶: [雪]", "not valid YAML"),
    ("▶```yaml\nclasses:\n  a: [雨]\n```", "code fence"),
    ("classes:\n  a: [雨]\n  b▶：[雪]\n", "colon makes no key"),
    ("classes:\n  a:\n    - 雨\n    ▶・雪\n    - 霧\n", "starts no entry"),
]
CATALOGUE = [("test.rules", *row) for row in RULES] + [("test.yaml", *row) for row in LEXICONS]


@pytest.mark.parametrize(("file", "marked", "words"), CATALOGUE)
def test_a_mistake_is_named_where_it_stands(file, marked, words):
    before = marked.partition("▶")[0].split("\n")
    _, problems = read_rules({file: marked.replace("▶", "")})
    (problem,) = [p for p in problems if (p.place.line, p.place.column) == (len(before), len(before[-1]) + 1)]
    assert (words or "out of place") in str(problem)
    assert problem.remedy
    assert problem.excerpt.startswith(before[-1])


def test_all_the_mistakes_of_all_files_come_in_one_run():
    rules = (
        '(defrule a :in ((:sruf "雨") (:pso "名詞")))\n(defrule b :in ((:any))\n(defrule c :in ((:label d)))'
    )
    with pytest.raises(WorkbenchError) as refused:
        parse_rules({"a.rules": rules, "b.yaml": "clases: []"})
    places = [str(problem.place) for problem in refused.value.problems]
    assert places == ["a.rules:1:18", "a.rules:1:30", "a.rules:2:1", "a.rules:3:25", "b.yaml:1:1"]


def test_a_broken_definition_is_not_blamed_on_its_users():
    _, problems = read_rules({"a.rules": "(defpattern p :in ((:any))\n(defrule r :in ((:use p)))"})
    assert [problem.place.line for problem in problems] == [1]


@pytest.mark.parametrize(
    "source",
    [
        "(defrule a :in (" + "(:or " * 5000 + "(:any)" + ")" * 5002,
        "".join(f"(defpattern p{n} :in ((:use p{n + 1})))" for n in range(2000))
        + "(defpattern p2000 :in ((:any)))",
        "(defpattern p0 :in ((:any)))"
        + "".join(f"(defpattern p{n + 1} :in ((:use p{n})))" for n in range(2000)),
    ],
    ids=["brackets", "names downward", "names upward"],
)
def test_nesting_past_the_limit_is_refused(source):
    with pytest.raises(WorkbenchError, match="60 deep"):
        parse_rules({"deep.rules": source})


@pytest.mark.parametrize(("plain", "typed"), [(" ", "\xa0"), ("\n", "\u3000\n")])
def test_spaces_that_no_one_sees_are_plain_ones(plain, typed):
    ruleset = parse_rules({"a.yaml": "classes:\n  a:\n    - 雨\n    - 雪\n".replace(plain, typed)})
    assert [rule.entry for rule in ruleset.rules] == ["雨", "雪"]


def test_yaml_scalars_stay_as_typed():
    ruleset = parse_rules(
        {"a.yaml": "classes:\n  no: [on, null, 001234, 2024-13-01, !!python/name:os.system x]"}
    )
    assert [rule.entry for rule in ruleset.rules] == ["on", "null", "001234", "2024-13-01", "x"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_files_saved_on_windows_load_like_clean_ones(tmp_path, encoding):
    sources = {
        "rules/a.rules": '; 天気の規則\n(defrule a\n　:in ((:surf "雨")))\n',
        "lexicons/b.yaml": "classes:\n  天気: [雨, 雪]\n",
    }
    for name, source in sources.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_bytes(source.replace("\n", "\r\n").encode(encoding))
    ruleset = Workspace.find(tmp_path).ruleset
    assert ruleset.sources == sources and len(ruleset.rules) == 3


def test_a_search_may_test_gold_labels_itself_or_through_a_named_pattern():
    ruleset = parse_rules({"test.rules": '(defpattern opening :in ((:where boundary "yes") (:start)))'})
    rule = parse_pattern('((:use opening) (:where heading "雨") (:any))', ruleset)
    assert [node.test.key for node in rule.pattern.discourse_tests] == ["boundary", "heading"]
