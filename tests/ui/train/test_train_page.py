"""The Train page, as a visitor meets it."""

import contextlib
import dataclasses
import io
import re
import shutil
import tempfile
import zipfile

import pytest
from playwright.sync_api import expect
from slow_line import SlowLine
from toys import ROOT, SMALL, grammar_text, pretend_gpus
from visiting import (
    address,
    button,
    captions,
    choose,
    download,
    messages,
    text_in,
    unfold,
    upload,
    visit,
)

import c2v
from benchmarks.driver import enter, settle
from c2v.backend import devices
from c2v.settings import PRESETS, Settings
from c2v.store import names
from c2v.training.running import estimate, execution, jobs
from c2v.training.running.runs import Run, State, all_runs
from c2v.training.showing import experiments, probe_slots, probes, timeline
from c2v.ui import shell
from c2v.ui.train import recording, settings_form

PASTED = {"way": "Paste", "pasted": grammar_text(220)}


@pytest.fixture
def started(monkeypatch):
    """The runs whose jobs the page starts. No job runs, and no trial step."""
    runs = []
    monkeypatch.setattr(jobs, "start", runs.append)
    monkeypatch.setattr(estimate, "expected_seconds", lambda *arguments: 30.0)
    return runs


@pytest.fixture
def copy_run(tiny):
    def copy(name):
        folder = names.runs_folder() / name
        shutil.copytree(tiny.checkpoint.folder.parent, folder, copy_function=shutil.copyfile)
        return Run(folder)

    return copy


def click(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def labels(app):
    return [button.label for button in app.button]


def written(app):
    return " ".join(text.value.replace("\\", "") for text in [*app.markdown, *app.success])


@pytest.fixture
def served_runs(server, tiny):
    """The server's folder of runs, with a finished one. No job outlives the test."""
    runs = server.log.parent / "runs"
    shutil.copytree(tiny.checkpoint.folder.parent, runs / "earlier")
    yield runs
    shutil.rmtree(runs / "earlier")
    for folder in runs.glob("my-*"):
        Run(folder).ask_to_stop()


def watch_it_grow(page, key):
    """Wait until a chart has changed, which it must do in place: one that is built anew blinks."""
    drawing = page.locator(f".st-key-{key} [_echarts_instance_] svg").element_handle()
    script = "([svg, before]) => svg.textContent && svg.innerHTML != before"
    for _ in range(2):  # the first change may be only the first drawing
        page.wait_for_function(script, arg=[drawing, drawing.inner_html()])
    assert drawing.evaluate("svg => svg.isConnected")


def test_run_starts_once_grows_in_place_outlasts_a_reload_and_gives_a_model(
    page, server, served_runs
):
    line = SlowLine(page)
    page.goto(f"{server.url}/train?way=Upload")
    upload(page, "grammar.txt", grammar_text(20_000).encode())
    expect(page.get_by_text("20,000 sentences")).to_be_visible()
    unfold(page, "All settings")
    page.get_by_role("tab", name="Schedule").click()
    for label, value in (("Epochs", "80"), ("Max tokens", "0")):  # so that it outlasts the test
        enter(page, label, value)
    settle(page)
    expect(page.get_by_text("Expected time")).to_be_visible()
    with line.stalled():
        button(page, "Start training").dblclick(delay=60)
        line.wait_for(b"Stop", b"Runs and their models")
        button(page, "Start training").click()  # the server has left the form by now
        line.wait_for(b"Train a model", b"Runs and their models")
    settle(page)
    expect(page.get_by_text("Running ·")).to_be_visible()
    shutil.copytree(served_runs / "earlier", served_runs / "newest", copy_function=shutil.copyfile)
    page.reload()
    watch_it_grow(page, "training")
    expect(page.get_by_role("combobox", name="Run", exact=True)).to_have_value("my-model-1")
    shutil.rmtree(served_runs / "newest")
    assert [path.name for path in served_runs.glob("my-*")] == ["my-model-1"]
    enter(page, "Add a sentence of your own, with the true word in brackets", "blue red [] fox.")
    expect(page.locator(".st-key-probes")).to_contain_text(re.compile(r"___ fox\.\s*\S+ bluefox"))
    page.get_by_role("slider").press("Home")
    expect(page.get_by_text("from the kept model")).to_be_visible()  # it was not asked then
    watch_it_grow(page, "ranks")
    expect(page.get_by_text("from the kept model")).to_be_visible()

    page.goto(f"{server.url}/train?show=Runs&run=earlier")
    watch_it_grow(page, "compared_training_loss")
    page.goto(f"{server.url}/train?show=Runs&run=my-model-1")
    button(page, "Stop").click()
    expect(button(page, "Resume")).to_be_visible()
    settle(page)
    assert "vocab.txt" in zipfile.ZipFile(io.BytesIO(download(page, "Download"))).namelist()
    button(page, "Use it").click()
    expect(page.get_by_label("Sentence", exact=True)).to_have_value(
        re.compile("(?=.*___).*(cat|dog|fox)")
    )
    expect(page).to_have_url(re.compile("model=my-model-1"))

    page.get_by_role("link", name="Train").click()
    button(page, "Delete").click()
    button(page, "Yes, delete it").click()
    expect(page.get_by_text('The run "my-model-1" has been deleted.')).to_be_visible()


def test_short_text_is_refused_before_a_job_starts():
    app = visit("train", pasted="Far too short.", way="Paste")
    assert "at least 1,000" in messages(app) and not all_runs()
    assert "Start training" not in labels(app)


def test_every_setting_is_in_one_group_with_its_help_and_survives_a_change_of_view(started):
    fields = dataclasses.fields(Settings)
    grouped = [name for group in settings_form.GROUPS.values() for name in group]
    assert sorted(grouped) == sorted(field.name for field in fields)
    app = visit("train", **PASTED)
    assert all(field.metadata["about"] in captions(app) for field in fields)
    assert "Model" not in [box.label for box in app.selectbox]
    next(box for box in app.number_input if box.label == "Seed").set_value(7)
    choose(app, run_name="kept")
    for view in ("Runs", "New run"):
        choose(app, show=view)
    click(app, "Start training")
    assert [(run.name, run.plan().settings.seed) for run in started] == [("kept", 7)]


def test_second_click_that_interrupts_the_first_starts_no_second_run(started, monkeypatch):
    app = visit("train", **PASTED)
    with monkeypatch.context() as patch:
        patch.setattr(shell, "go", lambda *page, **values: None)  # it never gets that far
        click(app, "Start training")
    click(app, "Start training")
    assert [run.name for run in all_runs()] == [address(app)["run"]] == ["my-model-1"]
    click(choose(app, show="New run"), "Start training")
    assert [run.name for run in started] == ["my-model-1", "my-model-2"]


@pytest.mark.parametrize("view", ["New run", "Experiments"])
def test_gpu_that_is_too_small_is_named_in_place_of_the_expected_time(started, monkeypatch, view):
    pretend_gpus(monkeypatch, (8, 6), gigabytes=1e-4)
    app = visit("train", show=view, **PASTED)
    assert "of memory, and the GPU" in messages(app) and "Timing" not in written(app)


def test_chosen_device_stays_with_the_run_until_it_is_gone(started, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(devices, "available", lambda: ["cpu", "mps"])
        patch.setattr(devices, "total_memory", lambda device: 2**33)
        app = visit("train", {"device": "mps"}, **PASTED)
        assert "The GPU was not timed" in written(app)
        click(app, "Start training")
        click(app, "Resume")
        assert [run.plan().device for run in started] == ["mps", "mps"]
    started[0].report(queued_at=1.0)
    monkeypatch.setattr(devices, "available", lambda: ["cpu"])
    click(app.run(), "Resume on the CPU")
    assert started[-1].plan().device == "cpu" and len(started) == 3


@pytest.mark.parametrize("asked_before", [False, True])
@pytest.mark.parametrize("replaced", [False, True])
def test_delete_of_a_run_that_is_gone_touches_no_other(copy_run, asked_before, replaced):
    copy_run("other")
    mine = copy_run("mine")
    app = visit("train", show="Runs", run="mine")
    if asked_before:
        click(app, "Delete")
    mine.delete()
    if replaced:
        copy_run("mine")
    if not asked_before:
        click(app, "Delete")
    click(app, "Yes, delete it")
    assert 'The run "mine" was deleted or replaced' in messages(app)
    assert len(all_runs()) == 1 + replaced and "Yes, delete it" not in labels(app)
    assert replaced or ("Delete" not in labels(app) and "Delete" not in labels(app.run()))


def test_finished_run_has_a_verdict_a_timeline_and_answers_a_new_probe(copy_run, tiny):
    run = copy_run("done")
    app = visit("train", show="Runs", run="done")
    assert "beats guessing by word frequency" in written(app)
    ranks = [timeline.answer(probe, tiny).rank for probe in probes.of(run)]
    assert written(app).count("right first time") == ranks.count(1) > 0
    app.select_slider[0].set_value(0).run()
    first_ranks = [answer.rank for answer in timeline.of(run)[0].answers.values()]
    assert f"guess no. {max(first_ranks)}]" in written(app)
    box = f"probe-{run.stamp()}"
    choose(app, **{box: "no blank"})
    assert "has no blank" in messages(app)
    choose(app, **{box: "*red* blue [reddog] dog."})
    assert "from the kept model" in written(app) and not messages(app) and not text_in(app, box)
    click(app, "Use it")
    assert address(app)["model"] == "done"
    assert text_in(app, "q") in [probe.question("___") for probe in probes.of(run)]


def test_released_run_is_answered_by_its_kept_model():
    shutil.copytree(ROOT / "tests/fixtures/format-1/run", names.runs_folder() / "old")
    app = visit("train", show="Runs", run="old")
    assert written(app).count("from the kept model") == probe_slots.COUNT
    assert {"Use it", "Resume", "Delete"} <= set(labels(app))


@pytest.mark.parametrize(
    ("part", "offered"),
    [
        ("model/weights.safetensors", "Resume"),
        ("run.json", "Delete"),
        ("probes.json", "Use it"),
        ("metrics.jsonl", "Use it"),
    ],
)
def test_damaged_run_is_named_and_has_a_way_out(copy_run, part, offered):
    (copy_run("hurt").folder / part).write_text("x")
    app = visit("train", show="Runs", run="hurt")
    assert part.split("/")[-1] in messages(app) and offered in labels(app)


def test_queued_run_says_what_it_waits_for_and_draws_no_chart(copy_run, started):
    click(visit("train", **PASTED), "Start training")
    busy, waiting = copy_run("busy"), started[0]
    with busy.claimed(), waiting.claimed():
        busy.report(state=State.RUNNING, tokens=20_000, seconds=10)
        waiting.report(state=State.QUEUED)
        app = visit("train", show="Runs", run=waiting.name)
    assert 'waiting for "busy" (20 s left)' in messages(app)
    charts = [chart.proto.id for chart in app.get("echarts_chart")]
    assert charts and all("compared" in chart for chart in charts)


def test_no_run_is_opened_for_a_visitor_who_chose_none(copy_run):
    theirs = copy_run("theirs")
    with theirs.claimed():
        theirs.report(state=State.RUNNING)
        app = visit("train", show="Runs")
    assert "Choose a run" in messages(app) and not labels(app)


def test_stop_in_experiments_stops_both_runs_of_the_pair_and_no_other(copy_run, started):
    app = visit("train", show="Experiments", **PASTED)
    click(app, "Run")
    runs = [*started, copy_run("theirs")]
    with contextlib.ExitStack() as stack:
        for run in runs:
            stack.enter_context(run.claimed())
            run.report(state=State.QUEUED)
        click(app.run(), "Stop")
    assert [run.asked_to_stop() for run in runs] == [True, True, False]


def test_run_says_how_far_its_baseline_is_and_that_a_resume_trains_it(started):
    app = visit("train", **PASTED)
    click(app, "Start training")
    (run,) = started

    def progress():
        return app.run().get("progress")[0].proto.text.replace("\\", "")

    with run.claimed():
        run.report(state=State.RUNNING, baseline=0.4)
        assert "training its baseline, 40% done" in progress()
        run.report(state=State.STOPPED)
    assert "resume to train its baseline" in progress()


def test_one_click_starts_a_pair_whose_outcome_is_then_shown(started, monkeypatch):
    monkeypatch.setitem(PRESETS, "tiny", PRESETS["tiny"].changed(**SMALL, epochs=1))
    app = visit("train", show="Experiments", **PASTED)
    next(button for button in app.button if button.key.startswith("alpha")).click().run()
    assert [run.plan().settings.alpha for run in started] == [0, 0.75]
    for run in started:
        with run.claimed():
            execution.execute(run)
    outcome = experiments.outcome(experiments.all_pairs()[0])
    assert outcome.text in written(app.run()) + messages(app)
    started[0].delete()
    assert "One of the two runs has been deleted" in messages(app.run())


def test_use_it_opens_the_runs_own_sentence_though_fill_was_left_on_compare_two(copy_run):
    run = copy_run("done")
    app = choose(visit("train", show="Runs", run="done"), mode="Compare two")
    click(app, "Use it")
    assert "mode" not in address(app)
    assert text_in(app, "q") in [probe.question("___") for probe in probes.of(run)]


@pytest.fixture
def holding(tmp_path, monkeypatch):
    """Lists the files with some word in them, in c2v's folder or in the temporary one."""
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    return lambda word: [p for p in tmp_path.rglob("*") if p.is_file() and word in p.read_bytes()]


def diary(word):
    return "".join(f"My {word} is number {n}.\n" for n in range(300))


@pytest.mark.parametrize("view", ["New run", "Experiments"])
def test_text_that_no_run_has_taken_is_not_on_the_disk(started, holding, view):
    app = visit("train", pasted=diary("secret"), way="Paste", show=view)
    assert "Expected time" in written(app) and not holding(b"secret")
    choose(app, way="Upload")
    app.file_uploader[0].set_value([("a.txt", diary("password").encode(), "text/plain")]).run()
    assert "Expected time" in written(app) and not holding(b"password")


def test_text_that_a_run_took_is_in_its_folder_alone_and_goes_with_it(
    started, holding, monkeypatch
):
    monkeypatch.setitem(PRESETS, "tiny", PRESETS["tiny"].changed(**SMALL, epochs=1))
    click(visit("train", pasted=diary("secret"), way="Paste"), "Start training")
    (run,) = started
    assert "secret" in c2v.train(name=run.name, resume=True)
    assert all(run.folder in path.parents for path in holding(b"secret"))
    run.delete()
    assert not holding(b"secret")


def test_recording_is_a_whole_run_of_todays_tiny_preset_that_learns():
    run = recording.RUN
    assert run.plan().settings == PRESETS["tiny"], "Run: python -m benchmarks.recording"
    assert sum(path.stat().st_size for path in run.folder.iterdir()) < 50_000
    first, *_, last = timeline.of(run)
    assert last.tokens >= run.plan().total_tokens
    assert run.curve()[last.tokens] < run.plan().frequency_loss - 1
    assert all(last.answers[p.text].rank < first.answers[p.text].rank for p in probes.of(run))


def test_page_opens_on_the_recording_with_start_in_view_and_replays_it_once(page, server):
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto(f"{server.url}/train")
    shown = page.locator(".st-key-recording")
    end = f"After {timeline.of(recording.RUN)[-1].tokens:,} tokens"
    expect(page.get_by_text("Expected time")).to_be_visible()
    expect(shown).to_contain_text("A recording of a real run")
    expect(shown).to_contain_text(end)
    expect(shown).to_be_in_viewport(ratio=1)
    expect(button(page, "Start training")).to_be_in_viewport(ratio=1)
    shown.get_by_text("Replay").click()
    expect(shown).not_to_contain_text(end)
    watch_it_grow(page, "recorded")
    expect(shown.get_by_role("switch")).not_to_be_checked()
    expect(shown).to_contain_text(end)
