"""The masked language models that a visitor can add, and their folders once they are added."""

import contextlib
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from c2v.backend import processes
from c2v.errors import C2VError
from c2v.progress import OnProgress
from c2v.store import storage

STALL_SECONDS = 120  # the Hub's client writes 10 MB at a time
_POLL_SECONDS = 0.3


class Rival(NamedTuple):
    repository: str  # on the Hugging Face Hub
    megabytes: int
    about: str


RIVALS = {
    "DistilBERT": Rival("distilbert/distilbert-base-uncased", 270, "English; the quickest"),
    "RoBERTa": Rival("FacebookAI/roberta-base", 500, "English; reads capitals"),
    "Multilingual BERT": Rival("google-bert/bert-base-multilingual-cased", 715, "104 languages"),
}


def folder(name: str) -> Path:
    return storage.home() / "rivals" / name


def added() -> dict[str, Path]:
    return {name: folder(name) for name in RIVALS if folder(name).is_dir()}


def download(name: str, on_progress: OnProgress) -> None:
    """Fetch a rival's weights and tokeniser, whole or not at all.

    A stall ends it, and so does an error in `on_progress`. So another process does the work, since
    a thread that waits for a server cannot be stopped.
    """
    rival = RIVALS[name]
    with storage.atomic(folder(name)) as scratch:
        child = processes.start(__name__, rival.repository, scratch, stderr=subprocess.DEVNULL)
        with child, contextlib.ExitStack() as stack:
            stack.callback(child.kill)
            fetched, grew_at = 0, time.monotonic()
            while child.poll() is None and time.monotonic() - grew_at < STALL_SECONDS:
                time.sleep(_POLL_SECONDS)
                with contextlib.suppress(FileNotFoundError):  # a file is renamed once it is whole
                    size = sum(path.stat().st_size for path in scratch.rglob("*"))
                    if size > fetched:
                        fetched, grew_at = size, time.monotonic()
                on_progress(min(1.0, fetched / 1e6 / rival.megabytes))
        if child.returncode:
            raise C2VError(
                f"{name} could not be downloaded from huggingface.co. Check the connection, and "
                f"that the disk has {rival.megabytes} MB free, and try again."
            )


if __name__ == "__main__":
    os.environ["HF_HUB_DISABLE_XET"] = "1"  # Xet holds far more back before it writes
    from huggingface_hub import snapshot_download

    wanted = ["*.json", "*.txt", "model.safetensors"]
    snapshot_download(sys.argv[1], local_dir=sys.argv[2], allow_patterns=wanted)
