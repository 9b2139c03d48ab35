"""Probes, the timeline, the verdict, experiments, the estimate, and a job's own faults."""

import dataclasses
import json
import math
import re
import shutil
import time

import pytest
import torch
from safetensors.torch import load_file
from toys import OPENINGS, ROOT, SMALL

import c2v
from c2v import C2VError
from c2v.backend import devices, processes
from c2v.readers.document import Source
from c2v.settings import preset
from c2v.store import names
from c2v.trainer import Trainer
from c2v.training.preparing.corpus import Corpus, prepare
from c2v.training.running import estimate, execution, jobs, planning, resume_state
from c2v.training.running.runs import Run, all_runs
from c2v.training.showing import experiments, probe_slots, probes, timeline, verdict

QUICK = preset("tiny").changed(**SMALL, max_tokens=6000, subsample=0, table_rate=1.0)


def create(text, name="run", start=None, **changes):
    settings, sources = QUICK.changed(**changes), [Source(text)]
    corpus = prepare(sources, settings, start and start.checkpoint.vocab)
    continued = start and (start.name, start.checkpoint)
    return planning.create(name, sources, corpus, settings, start=continued, min_validations=4)


def execute(run):
    with run.claimed():
        return execution.execute(run)


def at_save(monkeypatch, count, action):
    """Have something happen just before a run saves its state for the count-th time."""
    save, calls = resume_state.save, []

    def saving(*arguments):
        calls.append(1)
        if len(calls) == count:
            action()
        save(*arguments)

    monkeypatch.setattr(resume_state, "save", saving)


def die():
    raise SystemExit


@pytest.fixture
def trained(tiny):
    return Run(tiny.checkpoint.folder.parent)


def test_probes_are_sentences_of_the_text_that_training_never_reads(tmp_path):
    lines = [f"The w{n % 7} saw name{n} near a v{n % 11} today." for n in range(400)]
    (tmp_path / "text.txt").write_text("\n".join(lines))
    run = create(tmp_path / "text.txt")
    found = probes.of(run)
    held_out = [tuple(line) for line in Corpus(run.corpus).held_out_lines]
    assert len({probe.true_word for probe in found}) == probe_slots.COUNT
    for probe in found:  # each has a word that occurs once, and is unknown to the model
        assert probe.before + probe.true_word + probe.after in lines
        assert probe.words in held_out and probe.words[probe.place] == probe.true_word.lower()


def test_chinese_probes_have_no_spaces(tmp_path):
    people, places = ("老师", "学生", "医生"), ("北京", "上海", "学校", "图书馆")
    lines = [f"{people[n % 3]}今天在{places[n % 4]}学习历史。" for n in range(240)]
    (tmp_path / "text.txt").write_text("\n".join(lines), encoding="utf-8")
    run = create(tmp_path / "text.txt", max_tokens=500)
    assert {probe.before + probe.true_word + probe.after for probe in probes.of(run)} <= set(lines)
    added = probes.add(run, "老师今天在[北京]学习历史。")
    execute(run)
    assert added.words[added.place] == "北京" and timeline.of(run)[-1].answers[added.text].rank


def test_timeline_has_every_validation_and_agrees_with_the_kept_model(tiny, trained):
    moments = {moment.tokens: moment.answers for moment in timeline.of(trained)}
    assert list(moments) == [0, *trained.curve()]
    kept = moments[tiny.checkpoint.origin["tokens"]]
    for probe in probes.of(trained):
        assert kept[probe.text].best[0] == tiny.fill(probe.question())[0].words[0]
        assert kept[probe.text].rank == timeline.answer(probe, tiny).rank
    worst = [max(answer.rank for answer in answers.values()) for answers in (kept, moments[0])]
    assert worst[0] <= len(OPENINGS) < 5 < worst[1]  # only an opening is left to chance


def test_stop_kill_and_added_probe_double_no_moment_and_change_no_weight(grammar, monkeypatch):
    unbroken, broken = create(grammar, "unbroken", dropout=0.1), create(grammar, dropout=0.1)
    with monkeypatch.context() as patch:
        patch.setattr(timeline, "record", lambda run, trainer: None)
        execute(unbroken)
    at_save(monkeypatch, 1, broken.ask_to_stop)
    assert not execute(broken)
    added = probes.add(broken, "red blue [redcat] cat.")
    at_save(monkeypatch, 2, die)  # after a moment is written, and before its state is
    with pytest.raises(SystemExit):
        execute(broken)
    assert execute(broken)
    torch.testing.assert_close(load_file(broken.state), load_file(unbroken.state), atol=0, rtol=0)
    moments = timeline.of(broken)
    assert [moment.tokens for moment in moments] == [0, *unbroken.curve()]
    assert [added.text in moment.answers for moment in moments] == [False] * 2 + [True] * 3


def test_released_run_opens_without_a_timeline_and_gains_one_when_resumed(home):
    run = Run(names.runs_folder() / "old")
    shutil.copytree(ROOT / "tests/fixtures/format-1/run", run.folder)
    assert timeline.of(run) == [] and len(probes.of(run)) == probe_slots.COUNT
    before = set(run.curve())
    c2v.train(name="old", resume=True)
    assert {m.tokens for m in timeline.of(run)} == set(run.curve()) - before


def test_run_released_with_probes_keeps_them_and_its_timeline_through_a_resume():
    released = ROOT / "tests/fixtures/probes"
    run = Run(shutil.copytree(released / "run", names.runs_folder() / "old"))
    found, moments, metrics = probes.of(run), timeline.of(run), run.metrics()
    assert [probe.text for probe in found if probe.added] == ["red blue [redcat] cat."]
    assert [moment.tokens for moment in moments] == [0, 2040, 4035]
    assert set(moments[-1].answers) == {probe.text for probe in found}
    plan = run.plan()
    c2v.train(released / "grammar.txt", "old", resume=True)
    assert run.status().state == "finished" and not run.notes()
    assert probes.of(run) == found and timeline.of(run)[:3] == moments
    assert run.metrics()[: len(metrics)] == metrics
    assert run.plan() == dataclasses.replace(plan, bf16=devices.has_fast_bf16())


def test_verdict_doubts_a_model_that_was_not_kept_from_the_same_sentences(grammar):
    released = c2v.load(ROOT / "tests/fixtures/probes/run")
    run = create(
        grammar, start=released, **vars(released.checkpoint.settings) | {"max_tokens": 600}
    )
    execute(run)
    assert 'If "run" learned from this text too' in verdict.of(run).text


def test_added_probe_is_checked_and_can_be_removed(grammar, tiny):
    run = create(grammar)
    blank, unknown = probes.add(run, "red blue ___ cat."), probes.add(run, "red [Zebra] cat.")
    assert timeline.answer(blank, tiny).best[0] == "redcat"
    assert timeline.answer(blank, tiny).rank is timeline.answer(unknown, tiny).rank is None
    refusals = {"no slot": "no blank", "[] []": "exactly one", "red [blue cat] .": "one word"}
    for typed, reason in (refusals | {"red blue [] cat.": "already"}).items():
        with pytest.raises(C2VError, match=reason):
            probes.add(run, typed)
    probes.remove(run, blank)
    assert [probe for probe in probes.of(run) if probe.added] == [unknown]
    with pytest.raises(C2VError, match="at most 12"):
        for number in range(probes.MAX_PROBES):
            probes.add(run, f"red [] cat {'dog ' * number}")
    run.delete()
    with pytest.raises(C2VError):
        probes.remove(run, unknown)
    assert not run.folder.exists()


def test_continued_run_starts_its_curve_once_at_its_model(grammar, tiny, monkeypatch):
    run = create(grammar, start=tiny, max_tokens=600, learning_rate=0, table_rate=0)
    at_save(monkeypatch, 2, die)
    with pytest.raises(SystemExit):
        execute(run)
    execute(run)
    first = [point for point in run.metrics() if point["tokens"] == 0]
    assert [point["validation_loss"] for point in first] == [
        pytest.approx(tiny.checkpoint.origin["validation_loss"], abs=0.02)
    ]
    assert [moment.tokens for moment in timeline.of(run)] == list(run.curve())
    assert 'never improved on "tiny"' in verdict.of(run).text
    assert "flatter" not in verdict.of(run).text


def test_verdict_gives_the_factor_by_which_a_model_beats_word_frequency(tiny, trained):
    factor = math.exp(trained.plan().frequency_loss - tiny.checkpoint.origin["validation_loss"])
    result = verdict.of(trained)
    assert result.is_good and factor > 2
    assert float(re.search(r"([\d.]+) times", result.text)[1]) == pytest.approx(factor, rel=0.05)


@pytest.mark.parametrize(
    ("changes", "text_tokens", "excess", "advice"),
    [
        ({"table_rate": 0}, 10**6, [0, 0], "raise the learning rate"),
        ({"learning_rate": 1}, 10**6, [3, 2], "lower the learning rate"),
        ({}, 1500, [-0.1, 0.5], "only 1,500 tokens"),
        ({}, 10**6, [0.1, 0.5], "by heart"),
        ({}, 10**6, [0.3, -0.01], "for longer"),
    ],
)
def test_poor_run_is_told_what_to_change(grammar, changes, text_tokens, excess, advice):
    run = create(grammar, **changes)
    assert verdict.of(run) is None
    plan = run.plan()
    sizes = {"text_tokens": text_tokens, "held_out_tokens": text_tokens // 20}
    run.write_plan(dataclasses.replace(plan, origin=plan.origin | sizes))
    for tokens, above in enumerate(excess, start=1):
        run.add_metric(tokens=tokens, validation_loss=plan.frequency_loss + above)
    result = verdict.of(run)
    assert not result.is_good and "no better" in result.text and advice in result.text


def make_pair(text, kind, settings):
    return experiments.create(kind, [Source(text)], prepare([Source(text)], settings), settings)


@pytest.mark.parametrize("kind", experiments.EXPERIMENTS)
def test_pair_differs_in_one_setting_that_matters_and_is_judged_as_fill_would(grammar, kind):
    pair = make_pair(grammar, kind, QUICK.changed(max_tokens=1500, target_size=16))
    one, other = (json.loads((run.folder / "run.json").read_text()) for run in pair.runs.values())
    assert sum(one["settings"][key] != value for key, value in other["settings"].items()) == 1
    aside = dict.fromkeys(["settings", "sha256"])
    assert one | aside == other | aside
    with pytest.raises(C2VError, match="finish"):
        experiments.outcome(pair)
    for run in pair.runs.values():
        execute(run)
    losses = experiments.outcome(pair).losses
    assert len(set(losses.values())) == 2
    for label, run in pair.runs.items():
        assert losses[label] == pytest.approx(min(run.curve().values()), abs=0.02)
    assert [list(found.runs) for found in experiments.all_pairs()] == [list(pair.runs)]


def test_outcome_names_a_clear_winner_and_no_winner_between_equals(grammar, trained):
    poor = create(grammar, max_tokens=300)
    execute(poor)
    experiment = experiments.EXPERIMENTS["k"]
    clear = experiments.outcome(experiments.Pair("p", experiment, {"poor": poor, "good": trained}))
    even = experiments.outcome(experiments.Pair("p", experiment, {"one": poor, "same": poor}))
    assert clear.winner == "good" and "with good did better" in clear.text
    assert even.winner is None and "Too close" in even.text


def test_pair_that_cannot_be_made_leaves_no_run(grammar, monkeypatch):
    at_save(monkeypatch, 2, die)
    with pytest.raises(SystemExit):
        make_pair(grammar, "alpha", QUICK)
    assert not all_runs()


def test_estimate_leaves_out_compiling_and_restores_the_threads(grammar, monkeypatch):
    clock, shapes = [0.0], set()

    def step(self, batch):  # a millisecond a token, and a minute for each new shape
        clock[0] += batch.tokens / 1000 + 60 * (batch.ids.shape not in shapes)
        shapes.add(batch.ids.shape)
        self.tokens += batch.tokens

    monkeypatch.setattr(Trainer, "step", step)
    monkeypatch.setattr(time, "perf_counter", lambda: clock[0])
    settings = QUICK.changed(max_tokens=1_000_000)
    torch.set_num_threads(2)
    try:
        seconds = estimate.expected_seconds(prepare([Source(grammar)], settings), settings)
        assert torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(1)
    assert seconds == pytest.approx(1000, rel=0.02)


def test_unexpected_fault_in_a_job_is_named_and_leaves_its_traceback(grammar, monkeypatch):
    run = create(grammar)
    monkeypatch.setattr(processes, "say_ready", lambda: None)
    monkeypatch.setattr(jobs, "ahead_of", lambda run: 1 / 0)
    jobs.work(run)
    assert run.status().state == "failed" and "errors.log" in run.status().message
    assert "ZeroDivisionError" in run.error_log.read_text()
