from dataclasses import replace

import numpy as np
import pytest

from tests.tasks.outline.test_methods import TALK, outlines
from workbench.corpus.corpus import Document
from workbench.pipeline.workspace import Workspace
from workbench.tasks.headings.form import keeps_flaw, well_formed
from workbench.tasks.headings.headings import stock_headings
from workbench.tasks.headings.plausibility import doubts
from workbench.tasks.headings.spelling import respelled
from workbench.tasks.phrases.context import CandidateContext
from workbench.tasks.phrases.model import MODEL_NAME, PhraseModel


def sentences(text):
    return [f"{sentence}。" for sentence in text.split("。")[:-1]]


def context_of(workspace, text, boundaries=()):
    corpus = workspace.annotate(Document.from_sentences("", sentences(text)))
    bounds = np.array([0, *boundaries, len(corpus)])
    return CandidateContext.of(corpus, bounds, np.zeros(len(corpus)), workspace.models)


def allowed(workspace, text):
    """Return the wordings that may head a text."""
    context = context_of(workspace, text)
    rows = np.flatnonzero(well_formed(context)).tolist()
    return {respelled(context, row) for row in rows if not keeps_flaw(context, row)}


def heading(workspace, text):
    (found,) = outlines(workspace, sentences(text), count=1)
    return found.segments[0].title


@pytest.mark.parametrize(
    ("text", "good", "bad"),
    [
        ("僕の自転車の修理が終わった。", "自転車の修理", "僕の自転車の修理"),
        ("紅茶とか緑茶の産地を訪ねる。", "緑茶の産地", "紅茶とか緑茶の産地"),
        ("免許、免許の更新に行く。", "免許の更新", "免許、免許の更新"),
        ("将棋最近人気で、駒が売れる。", None, "将棋最近人気"),
        ("卵焼き卵焼きの味が好きだ。", None, "卵焼き卵焼きの味"),
        ("水道料金の部分を見ます。", "水道料金", "水道料金の部分"),
        ("司会の山田です。", "司会", "司会の山田"),
        ("家を買う理由を話します。", "家を買う理由", "買う理由"),
        ("輸出は売上の3割です。", "売上", "売上の3割"),
        ("先生のご提案に賛成です。", "先生", "先生のご提案"),
        ("みどり党の山田です。", None, "みどり党"),
        ("市は通学路を見直します。", "通学路の見直し", None),
        ("僕の時間割を見直します。", "時間割", "僕の時間割の見直し"),
    ],
)
def test_only_well_formed_wordings_may_be_headings(shipped, text, good, bad):
    wordings = allowed(shipped, text)
    assert good is None or good in wordings
    assert bad not in wordings


def test_an_unknown_word_takes_its_commonest_spelling(shipped):
    wordings = allowed(shipped, "ヌペゾリックは速い。ヌペゾリックは安い。ヌペゾレックの欠点を話す。")
    assert "ヌペゾリックの欠点" in wordings
    assert "ヌペゾレックの欠点" in allowed(shipped, "ヌペゾリックは速い。ヌペゾレックの欠点を話す。")


def test_what_is_said_of_the_subject_is_nominalised(shipped):
    text = "市は通学路を見直します。通学路は狭く、危険です。通学路は来年から見直します。"
    assert heading(shipped, text) == "通学路の見直し"


BUSES = "まず市営バスについて話します。市営バスは赤字です。"


def test_two_subjects_are_joined(shipped):
    text = BUSES + "次に学校給食について話します。学校給食は好評です。"
    assert heading(shipped, text) == "市営バスと学校給食"


@pytest.mark.parametrize(
    ("first", "second"),
    [("市営バス", "民間企業"), ("市営バス", "学校に届ける給食"), ("バスの運賃", "ドローン")],
)
def test_unlike_subjects_are_not_joined(shipped, first, second):
    text = f"まず{first}について話します。{first}は赤字です。"
    text += f"次に{second}について話します。{second}は好評です。{second}は人気です。"
    assert heading(shipped, text) in (first, second)


def test_two_organisations_are_joined(shipped):
    text = "まず自衛隊について話します。自衛隊は多忙です。次に消防庁について話します。消防庁は好評です。"
    assert heading(shipped, text) == "自衛隊と消防庁"


def test_a_speakers_appraisal_is_left_out(shipped):
    assert heading(shipped, "まず素晴らしい市営バスについて話します。市営バスは赤字です。") == "市営バス"


def test_a_passing_mention_is_not_joined(shipped):
    assert heading(shipped, BUSES + "市営バスは学校給食も運びます。") == "市営バス"


def test_subjects_that_the_text_relates_are_not_joined(shipped):
    text = BUSES + "次に学校給食について話します。学校給食は好評です。学校給食の市営バスも走ります。"
    assert heading(shipped, text) in ("市営バス", "学校給食", "学校給食の市営バス")


@pytest.mark.parametrize(
    ("text", "wording", "is_doubted"),
    [
        ("健康保険を使う。", "健康保険", False),
        ("洗濯鉄道を使う。", "洗濯鉄道", True),
        ("洗濯鉄道を使う。洗濯鉄道は速い。洗濯鉄道は安い。", "洗濯鉄道", False),
        ("ヌペゾリックを使う。", "ヌペゾリック", True),
        ("ヌペゾリックを使う。ヌペゾリックは速い。", "ヌペゾリック", False),
    ],
)
def test_a_wording_is_doubted_unless_it_is_known_or_recurs(shipped, text, wording, is_doubted):
    context = context_of(shipped, text)
    known = shipped.models.load(MODEL_NAME, PhraseModel.from_state).compounds
    found = {context.candidates.text(row): doubt for row, doubt in enumerate(doubts(context, known))}
    assert (found[wording] > 0) == is_doubted


def test_a_model_without_compounds_still_loads(shipped):
    state = shipped.models.state(MODEL_NAME)
    metadata = {name: value for name, value in state.metadata.items() if name != "compounds"}
    known = PhraseModel.from_state(replace(state, metadata=metadata)).compounds
    assert not known.contains(np.arange(100, dtype=np.uint32)).any()


@pytest.mark.parametrize(
    ("first", "last", "expected"),
    [
        ("この番組では、町の話題を届けます。", "市営バスは便利です。", ("オープニング", None)),
        ("市営バスは便利です。", "それでは、また来週。", ("オープニング", "エンディング")),
        ("皆さん、こんにちは。", "これで質問を終わります。", ("冒頭の挨拶", "結びの挨拶")),
        ("市営バスは便利です。", "最後にまとめます。", (None, "まとめ")),
    ],
)
def test_short_openings_and_endings_have_stock_headings(shipped, first, last, expected):
    context = context_of(shipped, first + BUSES * 5 + last, [1, 11])
    stock = dict(stock_headings(context))
    assert (stock.get(0), stock.get(2)) == expected
    assert not dict(stock_headings(context_of(shipped, first + BUSES * 5 + last, [6])))


def test_the_labels_of_headings_are_optional(shipped):
    sources = {name: text for name, text in shipped.sources.items() if name != "rules/headings.rules"}
    sources.pop("rules/display.rules")
    (found,) = outlines(Workspace(shipped.folder, sources, packaged=True), TALK.sentences())
    assert "洗剤を入れると油が落ちる理由" in [segment.title for segment in found.segments]
