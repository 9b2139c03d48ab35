"""The names of models and runs, and the folders that they stand for."""

import contextlib
import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import regex
from filelock import FileLock

from c2v.errors import C2VError, quoted
from c2v.store import rivals, storage

BUNDLED = "c2v-base"
AVERAGE = "word2vec average"  # any model's baseline
_NAME = regex.compile(r"[\p{L}\p{N}](?:[\p{L}\p{M}\p{N} ._-]{0,58}[\p{L}\p{M}\p{N}])?")
_WINDOWS_DEVICE = regex.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?")


def runs_folder() -> Path:
    return storage.home() / "runs"


def imports_folder() -> Path:
    return storage.home() / "models"


def models() -> dict[str, Path]:
    """Every model by name: the bundled one, then imported ones, then those of runs."""
    found = {BUNDLED: storage.APP_FOLDER / "checkpoints" / BUNDLED}
    found |= {p.parent.name: p.parent for p in sorted(imports_folder().glob("*/config.json"))}
    found |= {p.parts[-3]: p.parent for p in sorted(runs_folder().glob("*/model/config.json"))}
    return {name: folder for name, folder in found.items() if not name.startswith(".")}


def find(model: "str | os.PathLike[str] | None") -> tuple[str, Path]:
    """The name and folder of a model that is given by either."""
    known = models()
    if model is None or isinstance(model, str):
        for name, folder in known.items():
            if same(name, BUNDLED if model is None else model):
                return name, folder
    folder = Path(os.path.expanduser(model or ""))
    if model and os.path.isdir(folder):
        is_run = (folder / "run.json").exists()
        return of(folder.resolve()), folder / "model" if is_run else folder
    raise C2VError(
        f"The model {quoted(str(model), 200)} is missing: there is no such name or folder. "
        f"Choose from: {', '.join(known)}."
    )


def of(folder: Path) -> str:
    """The name of the model in a folder. A run's model has the run's name."""
    return folder.parent.name if is_of_a_run(folder) else folder.name


def is_of_a_run(folder: Path) -> bool:
    return folder.name == "model" and (folder.parent / "run.json").exists()


def same(one: str, other: str) -> bool:
    """Whether two names are one, as the file systems of Windows and macOS judge it."""
    return _folded(one) == _folded(other)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def is_taken(name: str) -> bool:
    taken = [
        *runs_folder().glob("*"),
        *imports_folder().glob("*"),
        *map(Path, [BUNDLED, AVERAGE, *rivals.RIVALS]),
    ]
    return any(same(name, path.name) for path in taken)


def check_new(name: str) -> None:
    if not _NAME.fullmatch(name) or _WINDOWS_DEVICE.fullmatch(name) or len(name.encode()) > 200:
        raise C2VError(
            f"{quoted(name)} cannot be a name. Use up to 60 letters and digits, with spaces, dots, "
            'hyphens or underscores between them, as in "my-model".'
        )
    if is_taken(name):
        raise C2VError(
            f"The name {quoted(name)} is taken. Choose another, or resume or delete that one."
        )


@contextlib.contextmanager
def new_folder(parent: Path, name: str) -> Iterator[Path]:
    """Yield a scratch folder that takes the name if the block succeeds and the name is free."""
    check_new(name)
    with contextlib.ExitStack() as naming, storage.atomic(parent / name) as scratch:
        scratch.mkdir()
        yield scratch
        naming.enter_context(FileLock(storage.home() / ".names.lock"))  # held through the rename
        check_new(name)
