import random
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
