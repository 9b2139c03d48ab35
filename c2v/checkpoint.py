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
import itertools
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import ArrayLike, NDArray

from c2v.backend.arrays import Floats, Quantised
from c2v.errors import C2VError, quoted
from c2v.settings import INHERITED, Combiner, Settings
from c2v.store import names, storage
from c2v.text import spelling, tokeniser
from c2v.vocab import FIRST_WORD, Vocab

if TYPE_CHECKING:
    from c2v.model import Context2Vec

FORMAT = 1
CONFIG = "config.json"
VOCAB = "vocab.txt"
SPELLING = "spelling.json"
WEIGHTS = "weights.safetensors"
BASELINE = "baseline.safetensors"
FILES = (VOCAB, SPELLING, WEIGHTS, BASELINE, CONFIG)
_LARGEST_HALF = float(np.finfo(np.float16).max)
TABLES = ("left.table.weight", "right.table.weight", "target.weight")

Arrays = dict[str, NDArray[Any]]
Fitted = dict[str, dict[str, float]]  # by the feature that uses them, and then by name
Read = Callable[[Path], bytes]  # another than the default can check files that are not on disk


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    settings: Settings
    origin: dict[str, Any]  # how it was trained
    vocab: Vocab
    tables: dict[str, Quantised]
    weights: dict[str, Floats]  # all the others
    checksum: str
    ranking: Any  # the re-ranking weights that were fitted for this model, if any were
    fitted: Fitted  # its other fitted numbers, such as thresholds

    def network(self) -> "Context2Vec":
        """The network in PyTorch, with its own copy of the weights, which take no gradients."""
        import torch

        from c2v.model import Context2Vec

        with torch.device("meta"):  # allocates nothing
            net = Context2Vec(len(self.vocab), self.settings)
        arrays = self.weights | {name: table.floats() for name, table in self.tables.items()}
        net.load_state_dict({name: torch.tensor(a) for name, a in arrays.items()}, assign=True)
        return net.eval().requires_grad_(False)


def save(
    folder: Path,
    net: "Context2Vec",
    vocab: Vocab,
    settings: Settings,
    origin: Mapping[str, Any],
    *,
    ranking: Any = None,
    fitted: Fitted | None = None,
) -> None:
    """Write a model's files into a folder."""
    tensors: Arrays = {}
    for name, live in net.state_dict().items():
        if name in TABLES:
            tensors[name], tensors[f"{name}.scales"] = Quantised.of(live.cpu().numpy())
        else:
            tensors[name] = live.cpu().clamp(-_LARGEST_HALF, _LARGEST_HALF).half().numpy()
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
    if fitted:
        config["fitted"] = fitted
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
        weights = {name: tensor.astype(np.float32) for name, tensor in tensors.items()}
        arrays = weights | {name: table.rows for name, table in tables.items()}
        if {name: array.shape for name, array in arrays.items()} != _shapes(len(vocab), settings):
            raise ValueError
    with _naming(folder / CONFIG):
        fitted = {name: _numbers(own) for name, own in dict(config.get("fitted", {})).items()}
    parts = (folder, settings, config["origin"], vocab, tables, weights, checksum)
    return Checkpoint(*parts, config.get("ranking"), fitted)


def _numbers(saved: Any) -> dict[str, float]:
    numbers = dict(saved)
    if not all(abs(number) < 1000 for number in numbers.values()):
        raise ValueError
    return numbers


def _shapes(rows: int, settings: Settings) -> dict[str, tuple[int, ...]]:
    """The names and the shapes that `model.py` gives its weights."""
    hidden, embed = settings.hidden_size, settings.embed_size
    shapes: dict[str, tuple[int, ...]] = {"target.weight": (rows, settings.target_size)}
    for side, layer in itertools.product(("left", "right"), range(settings.layers)):
        shapes[f"{side}.table.weight"] = (rows, embed)
        for source, size in (("ih", hidden if layer else embed), ("hh", hidden)):
            shapes[f"{side}.lstm.weight_{source}_l{layer}"] = (4 * hidden, size)
            shapes[f"{side}.lstm.bias_{source}_l{layer}"] = (4 * hidden,)
    if settings.combine != Combiner.MLP:
        return shapes | {"combine.mix": (2, hidden), "combine.scale": (1,)}
    for layer in range(settings.mlp_layers):
        size = settings.target_size if layer == settings.mlp_layers - 1 else 2 * hidden
        shapes[f"combine.layers.{layer}.weight"] = (size, 2 * hidden)
        shapes[f"combine.layers.{layer}.bias"] = (size,)
    return shapes


def save_baseline(folder: Path, vectors: ArrayLike, targets: ArrayLike, vocab: Vocab) -> None:
    tensors: Arrays = {}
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


def _table(tensors: Arrays, name: str, size: int) -> Quantised:
    rows, scales = tensors.pop(name), tensors.pop(f"{name}.scales")
    if rows.dtype != np.int8 or (rows.ndim, len(rows), scales.shape) != (2, size, (size,)):
        raise ValueError
    return Quantised(rows, scales.astype(np.float32))


def _meaning(vocab: Vocab, settings: Settings) -> str:
    values = [getattr(settings, name) for name in INHERITED]
    return json.dumps([v if isinstance(v, str) else float(v) for v in values]) + vocab.format()


def checksum_of(tensors: Mapping[str, ArrayLike], meaning: str) -> str:
    """The SHA-256 of some tensors, and of the text that gives them their meaning."""
    digest = hashlib.sha256(meaning.encode())
    for name, tensor in sorted(tensors.items()):
        array = np.asarray(tensor, order="C")
        digest.update(f"{name}{array.shape}{array.dtype}".encode())
        digest.update(array.data)
    return digest.hexdigest()


def _write_tensors(path: Path, tensors: Arrays, meaning: str) -> None:
    storage.write(path, safetensors.numpy.save(tensors, {"sha256": checksum_of(tensors, meaning)}))


def _read_tensors(path: Path, meaning: str, read: Read) -> tuple[Arrays, str]:
    with _naming(path):
        content = read(path)  # in one read, since a run may replace the file at any time
        tensors = safetensors.numpy.load(content)
        header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
        checksum = checksum_of(tensors, meaning)
        finite = all(np.isfinite(t).all() for t in tensors.values() if t.dtype.kind == "f")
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
