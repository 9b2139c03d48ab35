"""`c2v train` against the textbook loop, at 128/256/256 and 30,000 words, from a cold start.

Usage: python -m benchmarks.training CORPUS_FOLDER/simplewiki.txt.xz

The loop trains for five minutes. The figure is how soon c2v reaches its held-out loss.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import torch

from benchmarks import report, textbook
from c2v.backend import processes
from c2v.readers.document import Source
from c2v.settings import preset
from c2v.training.preparing.corpus import prepare

WORDS = 30_000
SECONDS = 300
GROWTH = 1.25


def train(path: Path, tokens: int) -> Any:
    flags = [f"--name=run-{tokens}", f"--max-vocab={WORDS}", f"--max-tokens={tokens}", "--json"]
    command = [sys.executable, "-m", "c2v", "train", str(path), *flags]
    return json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))


def main(path: Path) -> None:
    torch.set_num_threads(processes.cores())  # for the textbook loop, whatever the shell has set
    settings = preset("base").changed(max_vocab=WORDS)
    speed, loss = textbook.train(prepare([Source(path)], settings), settings, SECONDS)
    report.figure("textbook, tokens a second", speed)
    report.figure("textbook, held-out loss", loss)

    # The rates fall to 0 at a run's end, so each try is a whole run, longer than the last.
    tokens = int(speed * SECONDS / 8)
    while (run := train(path, tokens))["validation_loss"] > loss and run["seconds"] < SECONDS:
        tokens = int(tokens * GROWTH)
    report.figure("c2v, tokens", run["tokens"])
    report.figure("c2v, tokens a second", run["tokens_per_second"])
    report.figure("c2v, held-out loss", run["validation_loss"], at_most=round(loss, 3))
    report.figure("c2v, s", run["seconds"])
    report.figure("times as soon", SECONDS / run["seconds"], at_least=5)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["C2V_HOME"] = home
        main(Path(sys.argv[1]))
    report.finish()
