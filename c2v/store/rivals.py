"""The masked language models that a visitor can add, and their folders once they are added."""

from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from c2v.errors import C2VError
from c2v.progress import OnProgress
from c2v.store import storage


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
    """Fetch a rival's weights and tokeniser, whole or not at all."""
    import huggingface_hub

    rival = RIVALS[name]

    class Meter(tqdm):  # type: ignore[misc]
        def display(self, *arguments: Any, **options: Any) -> None:
            if self.unit == "B":
                on_progress(min(1.0, self.n / 1e6 / rival.megabytes))

        def close(self) -> None:
            """Write nothing to the server's log."""

    with storage.atomic(folder(name)) as scratch:
        try:
            huggingface_hub.snapshot_download(
                rival.repository,
                local_dir=scratch,
                allow_patterns=["*.json", "*.txt", "model.safetensors"],
                tqdm_class=Meter,
            )
        except Exception as error:  # each of its transports has errors of its own
            raise C2VError(
                f"{name} could not be downloaded from huggingface.co. Check the connection, and "
                f"that the disk has {rival.megabytes} MB free, and try again."
            ) from error
