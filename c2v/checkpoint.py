"""A model on disk: a folder of `config.json`, `vocab.txt` and `weights.safetensors`.

- Word tables are int8 with a scale for each row, and the other weights are fp16.
- The weights carry a checksum that also covers the words and the settings that give them meaning,
  so a cut, altered or mismatched file is named rather than believed.
- `config.json` is written last: a folder that has one is whole.
- `baseline.safetensors`, if it is there, holds CBOW vectors for the same words.
- `spelling.json`, if it is there, says which words are written with capitals. It has no checksum,
  so that it can be corrected by hand: it is checked to change nothing but case.
"""

import contextlib
import dataclasses
import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import safetensors
import safetensors.torch
import torch
from torch import Tensor

from c2v.errors import C2VError, quoted
from c2v.model import Context2Vec
from c2v.settings import INHERITED, Settings
from c2v.store import names, storage
from c2v.text import spelling, tokeniser
from c2v.vocab import FIRST_WORD, Vocab

FORMAT = 1
CONFIG = "config.json"
VOCAB = "vocab.txt"
SPELLING = "spelling.json"
WEIGHTS = "weights.safetensors"
BASELINE = "baseline.safetensors"
FILES = (VOCAB, SPELLING, WEIGHTS, BASELINE, CONFIG)
_LARGEST_HALF = torch.finfo(torch.float16).max
TABLES = ("left.table.weight", "right.table.weight", "target.weight")

Read = Callable[[Path], bytes]  # another than the default can check files that are not on disk


class Quantised(NamedTuple):
    rows: Tensor  # int8
    scales: Tensor  # float32, one for each row

    @classmethod
    def of(cls, table: Tensor) -> "Quantised":
        scales = table.abs().amax(dim=1).clamp(min=1e-30) / 127
        return cls((table / scales[:, None]).round_().to(torch.int8), scales)

    def floats(self) -> Tensor:
        return self.rows * self.scales[:, None]


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    settings: Settings
    origin: dict[str, Any]  # how it was trained
    vocab: Vocab
    net: Context2Vec
    target: Quantised
    checksum: str
    ranking: Any  # the re-ranking weights that were fitted for this model, if any were


def save(
    folder: Path,
    net: Context2Vec,
    vocab: Vocab,
    settings: Settings,
    origin: Mapping[str, Any],
    *,
    ranking: Any = None,
) -> None:
    """Write a model's files into a folder."""
    tensors = {}
    for name, live in net.state_dict().items():
        if name in TABLES:
            tensors[name], tensors[f"{name}.scales"] = Quantised.of(live.cpu())
        else:
            tensors[name] = live.cpu().clamp(-_LARGEST_HALF, _LARGEST_HALF).half()
    storage.write(folder / VOCAB, vocab.format())
    if vocab.spellings:
        storage.write(folder / SPELLING, spelling.format(vocab.spellings))
    _write_tensors(folder / WEIGHTS, tensors, _meaning(vocab, settings))
    config = {
        "format": FORMAT,
        "tokeniser": vocab.tokeniser,
        "vocab_size": len(vocab.ids),
        "settings": dataclasses.asdict(settings),
        "origin": origin,
    }
    if ranking is not None:
        config["ranking"] = ranking
    storage.write_json(folder / CONFIG, config)


def read_config(folder: Path, read: Read = storage.read) -> dict[str, Any]:
    """A model's `config.json`. One that is damaged, or from a newer c2v, is refused."""
    with _naming(folder / CONFIG):
        config: dict[str, Any] = json.loads(read(folder / CONFIG))
        newer = config["format"] > FORMAT or config["tokeniser"] > tokeniser.VERSION
        if not newer:
            Settings(**config["settings"])
            tokeniser.Tokeniser(config["tokeniser"])
            if not (isinstance(config["origin"], dict) and isinstance(config["vocab_size"], int)):
                raise TypeError
    if newer:
        raise C2VError(
            f"The model {quoted(names.of(folder))} was saved by a newer c2v "
            f"(format {config['format']}, tokeniser {config['tokeniser']}; this one reads "
            f"{FORMAT} and {tokeniser.VERSION}). Upgrade c2v to open it."
        )
    return config


def load(folder: Path, read: Read = storage.read) -> Checkpoint:
    """Read a model's files, and check that they are whole and belong together."""
    config = read_config(folder, read)
    settings = Settings(**config["settings"])
    spellings = None
    with _naming(folder / SPELLING), contextlib.suppress(FileNotFoundError):
        spellings = spelling.parse(read(folder / SPELLING).decode("utf-8-sig"))
    with _naming(folder / VOCAB):
        listing = read(folder / VOCAB).decode("utf-8-sig")
        vocab = Vocab.parse(listing, config["tokeniser"], spellings)
        if len(vocab.ids) != config["vocab_size"] or vocab.counts[FIRST_WORD:].min() < 1:
            raise ValueError
    tensors, checksum = _read_tensors(folder / WEIGHTS, _meaning(vocab, settings), read)
    with _naming(folder / WEIGHTS):
        tables = {name: _table(tensors, name, len(vocab)) for name in TABLES}
        with torch.device("meta"):  # allocates nothing, so false sizes cost no memory
            net = Context2Vec(len(vocab), settings)
        weights = {name: tensor.float() for name, tensor in tensors.items()}
        weights |= {name: table.floats() for name, table in tables.items()}
        net.load_state_dict(weights, assign=True)
    net.eval().requires_grad_(False)
    target = tables["target.weight"]
    return Checkpoint(
        folder, settings, config["origin"], vocab, net, target, checksum, config.get("ranking")
    )


def save_baseline(folder: Path, vectors: Tensor, targets: Tensor, vocab: Vocab) -> None:
    tensors = {}
    for name, table in (("vectors", vectors), ("targets", targets)):
        tensors[name], tensors[f"{name}.scales"] = Quantised.of(table)
    _write_tensors(folder / BASELINE, tensors, vocab.format())


def load_baseline(
    folder: Path, vocab: Vocab, read: Read = storage.read
) -> tuple[Quantised, Quantised]:
    """The vectors that are averaged, and the targets. One table may serve as both."""
    tensors, _ = _read_tensors(folder / BASELINE, vocab.format(), read)
    with _naming(folder / BASELINE):
        vectors = _table(tensors, "vectors", len(vocab))
        targets = _table(tensors, "targets", len(vocab)) if tensors else vectors
        if targets.rows.shape != vectors.rows.shape:
            raise ValueError
        return vectors, targets


def _table(tensors: dict[str, Tensor], name: str, size: int) -> Quantised:
    rows, scales = tensors.pop(name), tensors.pop(f"{name}.scales")
    if (rows.dtype, rows.ndim, len(rows), scales.shape) != (torch.int8, 2, size, (size,)):
        raise ValueError
    return Quantised(rows, scales.float())


def _meaning(vocab: Vocab, settings: Settings) -> str:
    values = [getattr(settings, name) for name in INHERITED]
    return json.dumps([v if isinstance(v, str) else float(v) for v in values]) + vocab.format()


def checksum_of(tensors: Mapping[str, Tensor], meaning: str) -> str:
    """The SHA-256 of some tensors, and of the text that gives them their meaning."""
    digest = hashlib.sha256(meaning.encode())
    for name, tensor in sorted(tensors.items()):
        digest.update(f"{name}{tuple(tensor.shape)}{tensor.numpy().dtype}".encode())
        digest.update(tensor.contiguous().numpy().data)
    return digest.hexdigest()


def _write_tensors(path: Path, tensors: dict[str, Tensor], meaning: str) -> None:
    storage.write(path, safetensors.torch.save(tensors, {"sha256": checksum_of(tensors, meaning)}))


def _read_tensors(path: Path, meaning: str, read: Read) -> tuple[dict[str, Tensor], str]:
    with _naming(path):
        content = read(path)  # in one read, since a run may replace the file at any time
        tensors = safetensors.torch.load(content)
        header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
        checksum = checksum_of(tensors, meaning)
        finite = all(t.isfinite().all() for t in tensors.values() if t.is_floating_point())
        matches = finite and checksum == header["__metadata__"]["sha256"]
    if not matches:
        raise C2VError(
            f"{_where(path)} does not match {VOCAB} and {CONFIG}: a file was altered, or comes "
            f"from another model. {_way_out(path)}"
        )
    return tensors, checksum


@contextlib.contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Turn any fault in reading a file into a message that names the file."""
    faults = (OSError, ValueError, KeyError, TypeError, OverflowError, RuntimeError)
    try:
        yield
    except (FileNotFoundError, NotADirectoryError) as error:
        raise C2VError(f"{_where(path)} is missing. {_way_out(path)}") from error
    except (*faults, safetensors.SafetensorError) as error:
        raise C2VError(f"{_where(path)} is truncated or damaged. {_way_out(path)}") from error


def _where(path: Path) -> str:
    return f"{path.name} in the model {quoted(names.of(path.parent))}"


def _way_out(path: Path) -> str:
    if path.name == SPELLING:
        return "Get a fresh copy, or delete the file: answers are then in lower case."
    if names.is_of_a_run(path.parent):
        return "Resume the run, which rebuilds it."
    return "Get a fresh copy of the whole folder."
