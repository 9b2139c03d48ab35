"""`c2v train` against the textbook loop, at 128/256/256 and 30,000 words, from a cold start.

Usage: python -m benchmarks.training CORPUS_FOLDER/simplewiki.txt.xz
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks import report, textbook
from c2v import devices
from c2v.corpus import Source, prepare
from c2v.settings import preset

WORDS = 30_000


def train(path: Path, tokens: int) -> Any:
    flags = [f"--name=run-{tokens}", f"--max-vocab={WORDS}", f"--max-tokens={tokens}", "--json"]
    command = [sys.executable, "-m", "c2v", "train", str(path), *flags]
    return json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))


def main(path: Path) -> None:
    settings = preset("base").changed(max_vocab=WORDS)
    speed, loss = textbook.train(prepare([Source(path)], settings), settings, seconds=300)
    report.figure("textbook, tokens a second", speed)
    report.figure("textbook, held-out loss after five minutes", loss)

    ours = train(path, 5_000_000)["tokens_per_second"]
    report.figure("c2v, tokens a second", ours)
    report.figure("times as fast", ours / speed, at_least=5 if devices.has_fast_bf16() else 2.5)

    # The rates fall to 0 at a run's end, so this is a whole run, sized to fit in the minute.
    short = train(path, int(50 * ours))
    report.figure("a short run, s", short["seconds"], at_most=60)
    report.figure("its held-out loss", short["validation_loss"], at_most=round(loss, 3))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["C2V_HOME"] = home
        main(Path(sys.argv[1]))
    report.finish()
