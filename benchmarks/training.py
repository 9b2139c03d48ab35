"""`c2v train` against the textbook loop, at 128/256/256 and 30,000 words, from a cold start.

Usage: python -m benchmarks.training CORPUS_FOLDER/simplewiki.txt.xz [--short]

It takes ten to fifteen minutes. `--short` gives only the speeds and their ratio, from 20 seconds of
the textbook loop and a minute of a run, which it then stops.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import torch

from benchmarks import report, textbook
from c2v.backend import devices, processes
from c2v.readers.document import Source
from c2v.settings import preset
from c2v.store import names
from c2v.training.preparing.corpus import prepare
from c2v.training.running.runs import Run

WORDS = 30_000
TOKENS = 5_000_000


def command(path: Path, tokens: int) -> list[str]:
    flags = [f"--name=run-{tokens}", f"--max-vocab={WORDS}", f"--max-tokens={tokens}", "--json"]
    return [sys.executable, "-m", "c2v", "train", str(path), *flags]


def train(path: Path, tokens: int) -> Any:
    return json.loads(subprocess.check_output(command(path, tokens), stderr=subprocess.DEVNULL))


def early_speed(path: Path, seconds: float) -> float:
    """The tokens a second at the start of the long run. A short run would take smaller batches."""
    run = Run(names.runs_folder() / f"run-{TOKENS}")
    with subprocess.Popen(command(path, TOKENS), stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and run.status().seconds < seconds:
            time.sleep(1)
        status = run.status()
        process.terminate()
    return status.tokens_per_second


def main(path: Path, short: bool) -> None:
    torch.set_num_threads(processes.cores())  # for the textbook loop, whatever the shell has set
    settings = preset("base").changed(max_vocab=WORDS)
    corpus = prepare([Source(path)], settings)
    speed, loss = textbook.train(corpus, settings, seconds=20 if short else 300)
    report.figure("textbook, tokens a second", speed)
    if not short:
        report.figure("textbook, held-out loss after five minutes", loss)

    ours = early_speed(path, 60) if short else train(path, TOKENS)["tokens_per_second"]
    report.figure("c2v, tokens a second", ours)
    report.figure("times as fast", ours / speed, at_least=5 if devices.has_fast_bf16() else 2.5)
    if short:
        return

    # The rates fall to 0 at a run's end, so this is a whole run, sized to fit in the minute.
    quick = train(path, int(50 * ours))
    report.figure("a short run, s", quick["seconds"], at_most=60)
    report.figure("its held-out loss", quick["validation_loss"], at_most=round(loss, 3))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--short", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["C2V_HOME"] = home
        main(options.path, options.short)
    report.finish()
