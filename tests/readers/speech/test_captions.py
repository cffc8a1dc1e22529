import pytest

from workbench.errors import WorkbenchError
from workbench.readers.formats import of_string

TWO = ["今日は塩の話です。", "まず海水を汲みます。"]


def in_source(text):
    spans = zip(*text.source_spans(text.bounds[:-1], text.bounds[1:]), strict=True)
    return [text.source[start:end] for start, end in spans]


@pytest.mark.parametrize("name", ["a.SRT", "a.txt", "-"])
def test_sentences_run_across_cues_and_keep_their_times(read, srt, name):
    text = read(
        srt((1, 2, "{\\an8}<i>今日は塩の</i>"), (2, 4, "話です。ま"), (4, 6.5, "ず海水を\n汲みます。")), name
    )
    assert text.sentences() == TWO
    assert text.times.tolist() == [[1, 4], [2, 6.5]]
    assert in_source(text)[0].startswith("今日は塩の</i>\n\n2\n")
    assert not text.paragraphs.any()


@pytest.mark.parametrize(
    "cues",
    [
        [
            (0, 2, "\r\n今日は塩の話です。ま"),
            (2, 2.01, "今日は塩の話です。ま\n "),
            (2.01, 4, "今日は塩の話です。ま\nず海水を汲みます。"),
        ],
        [
            (0, 1, "今日は"),
            (1, 2, "今日は塩の"),
            (2, 3, "今日は塩の話です。"),
            (3, 4, "まず海水を汲みます。"),
        ],
        [(0, 1, "[音楽]"), (1, 2, "今日は塩の話です。[拍手]"), (2, 3, "（笑い）"), (3, 4, "♪～\n" + TWO[1])],
    ],
)
def test_repeats_and_sounds_are_not_speech(read, srt, cues):
    assert read(srt(*cues), "a.srt").sentences() == TWO


def test_what_is_said_twice_stays(read, srt):
    assert read(srt((0, 1, "はい。"), (1, 2, "はい。"), (2, 3, "100")), "a.srt").sentences() == [
        "はい。",
        "はい。",
        "100",
    ]


def test_unpunctuated_cues_end_at_an_ending_or_a_silence(read, srt):
    text = read(
        srt(
            (0, 1, "塩の話"),
            (5, 6, "今日は海の"),
            (6, 7, "水を汲んでみた"),
            (7, 8, "重いです"),
            (8, 9, "が運びます"),
        ),
        "a.srt",
    )
    assert text.sentences() == ["塩の話", "今日は海の水を汲んでみた", "重いですが運びます"]
    assert not text.paragraphs.any()


def test_a_cue_may_end_before_a_particle(read, srt):
    assert read(srt((0, 1, "塩は高いです"), (1, 2, "ね。")), "a.srt").sentences() == ["塩は高いですね。"]


def test_webvtt_has_voices_notes_and_identifiers(read):
    text = read(
        "WEBVTT 題\n\nSTYLE\n::cue {}\n\n冒頭\n00:01.000 --> 00:02.000 line:0\n"
        "<v.a 司会>Q&amp;Aの<00:01.500><c>時間</c>\n\n"
        "NOTE 確認済み\n二行目\n\n次\n01:00:02.000 --> 01:00:03.000\n"
        "<v 客><ruby>塩<rt>しお</rt></ruby>ですか。</v><v 司会>はい。\n",
        "a.vtt",
    )
    assert text.sentences() == ["Q&Aの時間", "塩ですか。", "はい。"]
    assert text.columns == {"speaker": ["司会", "客", "司会"]}
    assert text.paragraphs.all()
    assert text.times[1].tolist() == [3602, 3603]


@pytest.mark.parametrize("form", ["{}：", "{}: ", "（{}）", "【{}】", "[{}]: ", ">> {}: "])
def test_captions_name_their_speakers(read, srt, form):
    text = read(srt((0, 1, form.format("司会") + TWO[0]), (1, 2, form.format("客") + TWO[1])), "a.srt")
    assert (text.sentences(), text.columns) == (TWO, {"speaker": ["司会", "客"]})


@pytest.mark.parametrize(
    "source",
    [
        "[00:00.000 --> 00:05.000] 始めます。\n[00:05.000 --> 01:10.000] 塩です。\n"
        "[01:10.000 --> 01:10.000] 以上。",
        "0:00\n始めます。\n0:05\n塩です。\n1:10\n以上。",
        "[00:00:00] 始めます。\n[00:00:05] 塩です。\n[00:01:10] 以上。\n",
    ],
)
def test_time_stamps_in_plain_text_give_times(read, source):
    text = read(source)
    assert text.sentences() == ["始めます。", "塩です。", "以上。"]
    assert text.times.tolist() == [[0, 5], [5, 70], [70, 70]]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (
            "a.srt",
            "1\n00:00:00,000 --> 00:00:01,000\nはい。\n\n2\n00:00:01,0",
            "a.srt:6: the cue's timing is truncated",
        ),
        ("a.srt", "1\n00:00:01,000 --> あ\nはい。", "a.srt:2: the cue's timing"),
        ("a.srt", "はい。", "no timed cues"),
        ("a.ass", "[Script Info]\n[Events]\nDialogue: 0,0:00:00.00,0:00:03.00,,,0,0,0,,はい。", "in ASS"),
        (
            "a.srv3",
            '<?xml version="1.0" ?><timedtext format="3"><p t="0">はい。</p></timedtext>',
            "YouTube's XML",
        ),
        ("a.ttml", '<?xml version="1.0"?>\n<tt xml:lang="ja"><p begin="0s">はい。</p></tt>', "in TTML"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_file_is_refused_with_its_cause(read, name, content, cause):
    with pytest.raises(WorkbenchError, match=cause):
        read(content, name)


@pytest.mark.parametrize(
    "cues",
    [
        ["次に[保存]を押します。", "点の座標は[4,7]です。", "[音楽]を選びます。"],
        ["[保存]ボタンを押します。", "[開く]ボタンも押します。"],
        ["今日は倉庫の話です。", "手順1：棚を組みます。", "棚は届きました。"],
        ["手順1：棚を組みます。", "手順2：箱を置きます。"],
        ["金利：借りる値段です。", "物価：品物の値段です。", "為替：通貨の比率です。"],
        ["棚の材料は中密度繊維板", "(MDF) を使います。"],
        ["棚の材料は中密度繊維板", "（MDF）", "を使います。"],
        ["次に", "[保存]", "を押します。"],
        ["押すのは[音楽]です。", "[拍手]ボタンもあります。"],
        ["座標を見ます。", "[4,7]", "ここが原点です。"],
        ["棚は桐", "（会津産）製で、箱は杉", "（秋田産）製です。"],
        ["期間は四月", "- 六月です。"],
        ["東京→京都→", "大阪→神戸と回ります。"],
        ["棚が好きです。", "（39歳・会社員）"],
        ["(MDF)製の棚です。", "先週届きました。"],
        ["結論: 棚です。", "理由: 安いです。"],
        ["棚を見ます。", "（仮称）東倉庫にあります。"],
        ["棚を見ます。", "（本当に届くのかな）"],
        ["気温は", "－５度です。", "東京→大阪と回ります。"],
        ["はい。\n棚です。", "はい。\n箱です。", "はい。\n皿です。"],
    ],
)
def test_brackets_and_labels_that_were_said_stay(read, srt, cues):
    text = read(srt(*cues), "a.srt")
    assert "".join(text.sentences()) == "".join(cues).replace("\n", "")
    assert not text.columns


@pytest.mark.parametrize(
    "cues",
    [
        ["今日は塩の➡", "話です。", "まず→", "海水を汲みます。"],
        ["今 日 は 塩 の 話 で す 。", "ま ず 海 水 を 汲 み ま す。"],
        [TWO[0], "（ドアが開く音）", "（ざわめき）", "[ベルが鳴る]", "（拍手）\n" + TWO[1]],
        [TWO[0] + "（拍手）", "まず[音楽]海水を汲みます。"],
        [
            "<u>今日は</u>塩の話です。",
            TWO[0],
            "今日は<u>塩の話です。</u>",
            "<u>まず</u>海水を汲みます。",
            "まず<u>海水を汲みます。</u>",
        ],
        [
            '<font color="#00ff00">今日は</font>塩の話です。',
            '今日は<font color="#00ff00">塩の話です。</font>',
            TWO[1],
        ],
        ["- " + TWO[0] + "\n－" + TWO[1]],
    ],
)
def test_what_captions_add_is_not_speech(read, srt, cues):
    assert read(srt(*cues), "a.srt").sentences() == TWO


def test_a_highlighted_caption_lasts_to_its_last_word_and_may_be_said_again(read, srt):
    text = read(
        srt("<u>はい</u>どうぞ。", "はい<u>どうぞ。</u>", "<u>はい</u>どうぞ。", "はい<u>どうぞ。</u>"),
        "a.srt",
    )
    assert text.sentences() == ["はいどうぞ。"] * 2
    assert text.times.tolist() == [[0, 6], [6, 12]]


@pytest.mark.parametrize(
    "cues",
    [
        ["（海野(うんの)）" + TWO[0], "（さくら）" + TWO[1]],
        ["（海野） - " + TWO[0], "（さくら） - " + TWO[1]],
        ["（海野）\n" + TWO[0], "（さくら）まず➡", "海水を汲みます。"],
        ["-（海野）" + TWO[0] + "\n-（さくら）" + TWO[1]],
        ["（チャイム）\n（海野）" + TWO[0], "（足音）（物音）", "（さくら）\n＜" + TWO[1] + "＞"],
        ["海野≫" + TWO[0], "さくら≫" + TWO[1]],
        ["[海野]: 今 日 は 塩 の 話 で す 。", "[さくら]: ま ず 海 水 を 汲 み ま す 。"],
    ],
)
def test_television_and_whisperx_name_their_speakers(turns, srt, cues):
    assert turns(srt(*cues), "a.srt") == [("海野", TWO[0]), ("さくら", TWO[1])]


@pytest.mark.parametrize(
    "marked", ["明日届くでしょ|う。", "届きません|でした。", "ご覧ください|ませ。", "ます|ます増えます。"]
)
def test_a_cue_may_end_inside_an_ending(read, srt, marked):
    assert read(srt(*marked.split("|")), "a.srt").sentences() == [marked.replace("|", "")]


@pytest.mark.parametrize("title", [[], ["塩の話"]])
@pytest.mark.parametrize(
    "form",
    [
        *(
            "[{0}.00s -> {1}.00s] {2}",
            "[00:00:0{0}.000 --> 00:00:0{1}.000]   {2}",
            "0:00:0{0}.000,0:00:0{1}.000\n{2}\n",
            "{0}.000000\t{1}.000000\t{2}",
            "00;00;0{0};12 - 00;00;0{1};05\n{2}\n",
            "00:00:0{0}:12 - 00:00:0{1}:05\n{2}\n",
        ),
        *(
            "0:0{0}\n{2}",
            "0:0{0} {2}",
            "0:0{0}\n{0} 秒\n{2}",
            "0:0{0}{0} seconds{2}",
            "(00:0{0}) {2}",
            "00:00:0{0}\t{2}",
        ),
    ],
)
def test_timed_lines_are_read_under_a_title_too(read, form, title):
    text = read("\n".join([*title, form.format(0, 3, TWO[0]), form.format(3, 6, TWO[1])]))
    assert text.sentences() == title + TWO
    assert text.times[len(title) :, 0].tolist() == [0, 3]


def test_measurements_before_sentences_are_no_times(read):
    source = "\n".join(f"0.{9 - row}00000\t0.{row}00000\t雨です。" for row in range(4))
    assert read(source).times is None and "0.900000" in read(source).body


@pytest.mark.parametrize("mark", ":;")
def test_a_table_may_have_time_codes(read, mark):
    rows = [f"00:00:0{row * 3}:12,00:00:0{row * 3 + 3}:00,{text}" for row, text in enumerate(TWO)]
    text = read("\n".join(["Start Time,End Time,Text", *rows]).replace(":", mark), "a.csv")
    assert (text.sentences(), text.times.tolist()) == (TWO, [[0, 3], [3, 6]])


def test_a_chapter_title_in_a_copied_transcript_stands_alone(read):
    source = (
        "はじめに\n0:00\n今日は塩の\n0:03\n話をします\n作り方\n0:06\nまず海水を\n0:09\n汲んで\n0:12\n煮ます"
    )
    assert read(source).sentences() == [
        "はじめに",
        "今日は塩の話をします",
        "作り方",
        "まず海水を汲んで煮ます",
    ]


def test_all_that_is_left_out_has_a_reason(shipped):
    source = (
        "WEBVTT\n\nNOTE 下書き\n\nc1\n00:00.000 --> 00:03.000\n（森）<i>今日は</i>"
        "<ruby>塩<rt>しお</rt></ruby>の➡\n\n"
        "00:03.000 --> 00:06.000\n話です。[拍手]\n- はい。\n"
    )
    mapped = of_string("a.vtt", source, shipped.reading().words)
    left_out = {offset for omission in mapped.omissions for offset in range(omission.start, omission.end)}
    assert (
        "".join("".join(c for offset, c in enumerate(source) if offset not in left_out).split())
        == "今日は塩の話です。はい。"
    )
    assert {("（森）", "speaker's name"), ("[拍手]", "sound note")} <= {
        (o.text, o.reason) for o in mapped.omissions
    }


def test_television_names_a_speaker_now_and_then(turns, srt):
    cues = ["朝です。", "（海野の声）材料は", "（MDF）", "製です。", "軽いです。", "（山川）はい。"]
    assert turns(srt(*cues), "a.srt") == [
        ("", "朝です。"),
        ("海野の声", "材料は（MDF）製です。"),
        ("海野の声", "軽いです。"),
        ("山川", "はい。"),
    ]


def test_zoom_may_leave_a_caption_unnamed(turns, srt):
    assert turns(srt("森 花: " + TWO[0], TWO[1], "林 さくら: はい。"), "a.srt") == [
        ("森 花", TWO[0]),
        ("森 花", TWO[1]),
        ("林 さくら", "はい。"),
    ]


def test_unpadded_timings_alone_make_no_line_a_name(read):
    source = f"0:0:0.0 --> 0:0:3.0\n{TWO[0]}\nまず海水を\n\n0:0:3.0 --> 0:0:6.0\n汲みます。"
    assert read(source).sentences() == TWO
