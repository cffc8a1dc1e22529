"""The HTML page's times, and its player for a recording that the reader attaches."""

import wave

import pytest

from tests.views.browsers import PHONE, lecture, recorded_talk
from tests.views.outlined import cut, subtitles
from workbench.readers.reading import read_string


def attach_silence(tab, file, seconds):
    with wave.open(str(file), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * seconds)
    with tab.page.expect_file_chooser() as chooser:
        tab.click("#attach")
    chooser.value.set_files(file)
    tab.page.locator("#player").evaluate(
        "(player) => player.readyState || new Promise((done) => player.addEventListener('canplay', done))"
    )


def played_from(tab):
    return tab.evaluate("((player) => !player.paused && player.currentTime)(document.querySelector('video'))")


def test_times_and_speakers_are_shown(opened):
    source = subtitles((0, 4, "<v 司会>始めます。"), (65, 70, "<v 森>お願いします。"))
    document = read_string(source, name="a.vtt")
    page = opened(document, cut(document, {0: "開会", 1: "発表"})).page
    assert page.locator("main small").all_text_contents() == ["00:00 司会", "01:05 森"]
    assert page.locator("nav .time").all_text_contents() == ["00:00", "01:05"]


def test_a_chosen_phrase_shows_the_time_of_its_own_sentence(opened):
    tab = opened(*recorded_talk())
    assert tab.text(".topic .time") == "01:06"
    tab.click(".topic")
    assert tab.text(".time:has(+ #s34)") == "01:06"
    assert tab.is_in_sight("#stamp")
    tab.press("Escape")
    assert not tab.text("#stamp")


def test_an_attached_recording_plays_from_any_topic_or_time(opened, tmp_path):
    tab = opened(*recorded_talk())
    attach_silence(tab, tmp_path / "talk.wav", 140)
    assert played_from(tab) is False
    for selector, seconds in [(".topic", 66), ("[href='#h2']", 60), ("#h1 + p + p .time", 16)]:
        tab.click(selector)
        assert played_from(tab) == pytest.approx(seconds + 1.5, abs=1.5)
    tab.press("k")
    assert played_from(tab) is False
    tab.press("n")
    tab.press("k")
    assert played_from(tab) == pytest.approx(67.5, abs=1.5)


@pytest.mark.parametrize("control", ["play", "seek"])
def test_keys_work_after_a_click_on_the_players_controls(opened, tmp_path, control):
    tab = opened(*recorded_talk())
    attach_silence(tab, tmp_path / "talk.wav", 140)
    player = tab.page.locator("#player")
    player.evaluate(
        """(player) => {
            window.isUsed = new Promise((done) => {
                player.addEventListener("play", done);
                player.addEventListener("seeked", () => player.currentTime > 10 && done());
            });
        }"""
    )
    box = player.bounding_box()
    player.click(position={"x": 24 if control == "play" else box["width"] * 0.55, "y": box["height"] - 27})
    player.evaluate("async () => { await isUsed; }")
    tab.press("n")
    assert tab.evaluate("location.hash") == "#p1"


def test_a_wrong_recording_is_reported(opened, tmp_path):
    tab = opened(*recorded_talk(), **PHONE)
    tab.click("#open-outline")
    attach_silence(tab, tmp_path / "short.wav", 5)
    tab.click("#open-outline")
    tab.click(".topic")
    assert "ends before this point" in tab.text("#player-message")
    tab.page.set_input_files("#recording", {"name": "<b>.mp3", "mimeType": "audio/mpeg", "buffer": b"text"})
    tab.page.get_by_text("can't play <b>.mp3").wait_for()


def test_an_untimed_text_offers_no_player(opened):
    tab = opened(*lecture(1), "#p1")
    assert not tab.page.locator("#attach, .time").count()
