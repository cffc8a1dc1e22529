import gc
import os
import weakref
from functools import partial

import pytest

from workbench.analysis import mecab as analyser
from workbench.errors import WorkbenchError
from workbench.features import windows
from workbench.pipeline import inputs, runner
from workbench.pipeline.runner import Runner
from workbench.rules.matching import engine
from workbench.views.records import json_line

TEXTS = {f"{number}.txt": f"さて、なぜ{number}番の店は混むのでしょうか。" for number in range(12)}
FILES = list(TEXTS)


def paraphrases(corpus, workspace):
    return [
        (os.getpid(), [firing.output for firing in document.firings if firing.output])
        for document in workspace.annotate(corpus).documents
    ]


def die(corpus, workspace):
    os._exit(1)


def die_once(marker, corpus, workspace):
    if corpus.info[0].name == "5.txt" and not marker.exists():
        marker.touch()
        die(corpus, workspace)
    return paraphrases(corpus, workspace)


@pytest.fixture(autouse=True)
def a_batch_for_each_file(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name, text in {**TEXTS, "long.txt": "".join(TEXTS.values())}.items():
        (tmp_path / name).write_text(text, "utf-8")
    monkeypatch.setattr(inputs, "BATCH", 20)


def results(job, workspace, files, **options):
    done = list(Runner(workspace, files, workspace.reading(), **options).run(job))
    return {each.value[0] for each in done}, [(each.name, each.value[1]) for each in done]


def test_small_inputs_start_no_workers(shipped):
    assert results(paraphrases, shipped, FILES, workers=2)[0] == {os.getpid()}


def test_what_a_batch_leaves_in_a_cycle_is_freed_before_the_next(shipped, monkeypatch):
    monkeypatch.setattr("workbench.memory._SHORT_RUN", 0)
    alive = weakref.WeakSet()

    def job(corpus, workspace):
        alive.add(corpus)
        corpus.derived("cycle", lambda: corpus)
        return [len(alive)]

    gc.disable()
    try:
        assert list(Runner(shipped, FILES, shipped.reading(), workers=1).values(job)) == [1] * len(FILES)
    finally:
        gc.enable()


def test_workers_give_the_same_results_in_order(shipped, monkeypatch):
    _, alone = results(paraphrases, shipped, FILES)
    monkeypatch.setattr(runner, "WORTH_WORKERS", 10)
    processes, shared = results(paraphrases, shipped, FILES, workers=2)
    assert processes - {os.getpid()}
    assert shared == alone
    assert alone[3] == ("3.txt", ["3番の店が混む理由"])


def test_workers_take_over_from_a_job_that_proves_slow(shipped, monkeypatch):
    _, alone = results(paraphrases, shipped, FILES)
    monkeypatch.setattr(runner, "_WORTH_SECONDS", -1)
    processes, shared = results(paraphrases, shipped, FILES, workers=2)
    assert {os.getpid()} < processes
    assert shared == alone


def test_dask_gives_the_same_results_also_when_a_worker_is_killed(shipped, tmp_path):
    distributed = pytest.importorskip("distributed")
    marker = tmp_path / "killed"
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster:
        processes, found = results(
            partial(die_once, marker), shipped, FILES, scheduler=cluster.scheduler_address
        )
    assert marker.exists()
    assert os.getpid() not in processes
    assert found == results(paraphrases, shipped, FILES)[1]


def test_the_pieces_of_one_long_text_are_shared_out(shipped, monkeypatch):
    long = ["long.txt"]
    _, alone = results(paraphrases, shipped, long)
    for module, name, value in (
        (runner, "WORTH_WORKERS", 10),
        (analyser, "PIECE", 70),
        (engine, "PIECE", 50),
    ):
        monkeypatch.setattr(module, name, value)
    assert results(paraphrases, shipped, long, workers=2)[1] == alone
    assert len(alone[0][1]) == len(FILES)


@pytest.mark.parametrize("method", ["best", "paper"])
def test_the_windows_of_one_long_text_give_the_same_outline_in_workers(
    workspace, command, monkeypatch, method
):
    talks = sorted((workspace / "corpora" / "samples").glob("talk-0[123]*"))
    text = "".join(
        line for talk in talks for line in talk.read_text("utf-8").split("\n") if line.endswith("。")
    )
    (workspace / "talks.txt").write_text(text, "utf-8")
    monkeypatch.setattr(windows, "MAX_SENTENCES", 40)
    monkeypatch.setattr(runner, "WORTH_WORKERS", 10)
    packed, pack = [], windows._packed
    monkeypatch.setattr(windows, "_packed", lambda *given: packed.append(given) or pack(*given))
    alone, shared = (
        command("outline", "talks.txt", "--method", method, "-f", "json", "--jobs", jobs) for jobs in (1, 2)
    )
    assert len(packed) > 1 and len(alone.records[0]["phrases"]) > 1
    assert shared == alone


def test_commands_give_the_same_output_on_dask(workspace, command):
    distributed = pytest.importorskip("distributed")
    rows = [f"{n},A,{n}時ですか。,ask\n{n},B,{n}時です。,tell\n" for n in range(9)]
    (workspace / "acts.csv").write_text("document,speaker,text,act\n" + "".join(rows), "utf-8")
    (workspace / "rules" / "mine.rules").write_text('(defrule mine :in ((:surf "時")))', "utf-8")
    assert command("train", "acts.csv", "--label", "act").status == 0
    labelled = sorted((workspace / "corpora" / "samples").glob("talk-0[12]*"))
    options = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster:
        for arguments in (
            ["search", '((:pos "名詞") (:surf "の"))', *labelled, "acts.csv"],
            ["search", "--rule", "mine", "--by", "act", "acts.csv"],
            ["classify", "--label", "act", "acts.csv", "0.txt"],
            ["outline", *labelled, "0.txt"],
            ["diff", *labelled, "acts.csv"],
        ):
            here = command(*arguments, "-f", "json")
            there = command(*arguments, "-f", "json", "--scheduler", cluster.scheduler_address)
            assert here.status == there.status == 0, there.err
            assert here.records and there.records == here.records


def test_a_trace_is_the_same_however_many_firings_are_written_at_a_time(command, monkeypatch):
    whole = command("trace", "long.txt", "-f", "json")
    monkeypatch.setattr("workbench.pipeline.results._FIRINGS_AT_A_TIME", 7)
    assert command("trace", "long.txt", "-f", "json").out == whole.out == json_line(whole.records[0])
    assert len(whole.records[0]["firings"]) > 7


def test_a_killed_worker_is_reported(shipped, monkeypatch):
    monkeypatch.setattr(runner, "WORTH_WORKERS", 10)
    with pytest.raises(WorkbenchError, match="a worker was killed"):
        results(die, shipped, FILES, workers=2)
