"""Record the run that the Train page replays: the page's own first run, with our own probes.

Usage: python -m benchmarks.recording
"""

import os
import shutil
import tempfile

from c2v.readers import samples
from c2v.readers.document import Source
from c2v.settings import PRESETS
from c2v.training.preparing.corpus import prepare
from c2v.training.running import planning
from c2v.training.running.execution import execute
from c2v.training.showing import probes, verdict
from c2v.ui.train import recording, starting

_FILES = ("run.json", "metrics.jsonl", "probes.json", "timeline.jsonl")
_PROBES = (
    "Our schools [have] become better.",
    "We must reduce the national [debt].",
    "I ask the [Congress] to pass this bill.",
    "Prices have risen in [recent] years.",
    "We want peace with all [nations].",
)


def main() -> None:
    sources = [Source(samples.speeches())]
    settings = PRESETS["tiny"]
    run = planning.create(
        "recorded",
        sources,
        prepare(sources, settings),
        settings,
        workers=1,
        min_validations=starting.LIVE_VALIDATIONS,
        device="cpu",
    )
    probes.save(run, [])
    for sentence in _PROBES:
        probes.add(run, sentence)
    with run.claimed():
        execute(run)
    recording.RUN.folder.mkdir(exist_ok=True)
    for name in _FILES:
        shutil.copyfile(run.folder / name, recording.RUN.folder / name)
    result = verdict.of(recording.RUN)
    assert result
    print(result.text)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["C2V_HOME"] = home
        main()
