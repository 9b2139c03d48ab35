"""Long jobs, side by side with an earlier commit's code, on one core and then on all.

Usage: python -m benchmarks.jobs EVAL_FOLDER [--against 0507f42] [--jobs quiz worksheet]

Each job runs on a small input, and on one ten times the size. A timed call has a text that its
process has not seen, and an empty cache. This script runs on Linux and Windows.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import c2v
from benchmarks import report
from c2v import explore
from c2v.backend import processes
from c2v.evaluation import datasets
from c2v.exercises import marking
from c2v.readers import samples

ROOT = Path(__file__).resolve().parents[1]
ROUNDS = 3
Work = Callable[[], object]


def prose(characters: int, turn: int) -> str:
    """Recent speeches, from another year on for each turn."""
    paths = sorted(samples.speeches().glob("20*"))[2 * turn :]
    text = "\n\n".join(path.read_text(encoding="utf-8") for path in paths)
    return text[:characters].rpartition(".")[0]


def passages(characters: int, turn: int) -> explore.Passages:
    """Two files: one of recent speeches, and one of old ones."""
    folder = Path(tempfile.mkdtemp(dir="."))
    old = (path.read_text(encoding="utf-8") for path in sorted(samples.speeches().glob("18*")))
    (folder / "old.txt").write_text("\n\n".join(old)[turn * 10**6 :][: characters // 2], "utf-8")
    (folder / "new.txt").write_text(prose(characters // 2, turn), "utf-8")
    return explore.Passages.read(folder)


def corrections(model: c2v.Model, folder: Path, scale: int, turn: int) -> Work:
    text = prose(10_000 * scale, turn)
    return lambda: model.corrections(text)


def quiz(model: c2v.Model, folder: Path, scale: int, turn: int) -> Work:
    questions = datasets.toeic(next(folder.rglob("dev.csv")))[300 * turn :][: 50 * scale]
    return lambda: marking.mark(model, questions)


def worksheet(model: c2v.Model, folder: Path, scale: int, turn: int) -> Work:
    text = prose(6_000 * scale, turn)
    return lambda: c2v.exercise(model, text)


def index(model: c2v.Model, folder: Path, scale: int, turn: int) -> Work:
    text = passages(100_000 * scale, turn)
    return lambda: explore.Index.build(model, text)


def differing(model: c2v.Model, folder: Path, scale: int, turn: int) -> Work:
    text = passages(100_000 * scale, turn)
    return lambda: explore.most_changed(model, text, by="file")


JOBS = {job.__name__: job for job in (corrections, quiz, worksheet, index, differing)}


def seconds_here(job: str, folder: str, scale: int, turn: int) -> float:
    """One timing of whichever c2v this process has imported, after a warm-up on other text."""
    model = c2v.load()
    JOBS[job](model, Path(folder), 1, ROUNDS)()
    work = JOBS[job](model, Path(folder), scale, turn)
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def seconds_of(code: Path, cores: int, *asked: object) -> float:
    """The same in a new process, which imports the c2v of a folder."""
    script = f"""
import psutil
psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[:{cores}])
from timed_jobs import seconds_here
print(seconds_here(*{asked!r}))
"""
    with tempfile.TemporaryDirectory() as home:
        shutil.copy(__file__, Path(home) / "timed_jobs.py")
        env = os.environ | {"PYTHONPATH": str(code), "C2V_HOME": home}
        return float(subprocess.check_output([sys.executable, "-c", script], cwd=home, env=env))


def compare(old: Path, job: str, folder: Path, scale: int) -> None:
    runs = ((old, 1), (ROOT, 1), (ROOT, processes.cores()))
    rounds = [
        [seconds_of(*run, job, str(folder), scale, turn) for run in runs] for turn in range(ROUNDS)
    ]
    names = ("then", "now", "now on all cores")
    for name, times in zip(names, zip(*rounds, strict=True), strict=True):
        report.figure(f"{job} × {scale}, {name}, s", statistics.median(times))
    ratio = statistics.median(then / now for then, now, _ in rounds)
    report.figure(f"{job} × {scale}, times as fast", ratio, at_least=4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--against", default="0507f42")
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch) / "old.tar"
        subprocess.run(["git", "archive", "-o", archive, options.against], cwd=ROOT, check=True)
        shutil.unpack_archive(archive, scratch, filter="data")
        for job in options.jobs:
            for scale in (1, 10):
                compare(Path(scratch), job, options.folder.resolve(), scale)
    report.finish()


if __name__ == "__main__":
    main()
