"""How the time and the memory of `c2v train` grow with the text.

Usage: python -m benchmarks.scale CORPUS_FOLDER
"""

import contextlib
import lzma
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks import report

# Preparation as `c2v train` does it, with the trainer's libraries loaded. It prints its own time.
PREPARE = """
import sys, time
from pathlib import Path
from c2v import settings
from c2v.training.preparing import corpus
from c2v.training import launch
start = time.perf_counter()
corpus.prepare([corpus.Source(Path(name)) for name in sys.argv[1:]], settings.preset("base"))
print(time.perf_counter() - start)
"""


def watch(*arguments: object) -> tuple[str, float]:
    """A Python command's output, and the peak MB of all its processes, mapped files aside."""
    command = [sys.executable, *map(str, arguments)]
    process = subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )
    parent, peak = psutil.Process(process.pid), 0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            infos = [p.memory_info() for p in (parent, *parent.children())]
            peak = max(peak, sum(info.rss - getattr(info, "shared", 0) for info in infos))
        time.sleep(0.05)
    if process.returncode:
        raise SystemExit(f"This failed: {' '.join(command)}")
    return process.communicate()[0], peak / 1e6


def main(corpus: Path, scratch: Path) -> None:
    lines = lzma.decompress((corpus / "simplewiki.txt.xz").read_bytes()).splitlines(keepends=True)
    measured = []
    for name, part in (("a tenth", lines[::10]), ("all", lines)):
        (scratch / "text.txt").write_bytes(b"".join(part))
        seconds, megabytes = watch("-c", PREPARE, scratch / "text.txt")
        report.figure(f"preparing {name} of simplewiki, s", float(seconds))
        report.figure("  peak MB", megabytes)
        measured.append((float(seconds), megabytes))
    report.figure("time for ten times the text", measured[1][0] / measured[0][0], at_most=11)
    report.figure("memory for ten times the text", measured[1][1] / measured[0][1], at_most=1.5)

    files = sorted(corpus.glob("*.txt.xz"))
    seconds, megabytes = watch("-c", PREPARE, *files)
    report.figure("preparing the whole corpus, s", float(seconds), at_most=120)
    report.figure("  peak MB", megabytes, at_most=2000)
    _, megabytes = watch("-m", "c2v", "train", *files, "--name=all", "--max-tokens=5000000")
    report.figure("training on it with all workers, peak MB", megabytes, at_most=2000)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["C2V_HOME"] = home
        main(Path(sys.argv[1]), Path(home))
    report.finish()
