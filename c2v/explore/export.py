"""Vectors in the formats of word2vec and of the Embedding Projector, and the network in ONNX."""

import bz2
import gzip
import lzma
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from c2v.api import Model
from c2v.errors import C2VError
from c2v.inference import portable
from c2v.store import storage
from c2v.vocab import FIRST_WORD

_PACKERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
# Endings that promise what no export is.
_OTHER_KINDS = (
    *(".zip", ".7z", ".rar", ".tar", ".tgz", ".zst", ".lz4"),
    *(".csv", ".xlsx", ".json", ".jsonl", ".npy", ".npz", ".pkl", ".pt", ".safetensors"),
    ".onnx",
)


def write_network(model: Model, path: Path) -> dict[str, Any]:
    """Write the network, and beside it the word of each id, one on each line."""
    if path.suffix.lower() != ".onnx":
        raise C2VError("The network is a plain ONNX file. End the name in .onnx.")
    words = path.with_suffix(".words.txt")
    storage.check_new(path)
    storage.check_new(words)
    saved = model.network.saved
    with storage.atomic(path) as scratch:  # so that it never stands without its words
        scratch.write_bytes(portable.model(saved))
        storage.write(words, "".join(f"{word}\n" for word in saved.vocab.words))
    sizes = {"words": len(saved.vocab.ids), "size": model.encoder.size}
    return {"path": str(path), "format": "onnx", **sizes, "words_path": str(words)}


def write_word_vectors(model: Model, path: Path, form: str | None = None) -> dict[str, Any]:
    """Write the target table, whose neighbours are those of `Model.similar`."""
    storage.check_new(path)
    packing = path.suffix.lower() if path.suffix.lower() in _PACKERS else ""
    kind = Path(path.name.lower().removesuffix(packing)).suffix
    if form == "projector" and (packing or kind in _OTHER_KINDS):
        raise C2VError("The projector's files go in a plain folder. Give it a name with no ending.")
    if kind in _OTHER_KINDS:
        raise C2VError(
            f"c2v writes no {kind} file. End the name in .txt or .bin, and to compress it, add "
            f"one of {', '.join(_PACKERS)}."
        )
    form = form or ("word2vec-binary" if kind == ".bin" else "word2vec-text")
    counts = model.vocab.word_counts()
    vectors = model.encoder.targets.vectors(slice(FIRST_WORD, None))
    with storage.atomic(path) as scratch:
        if form == "projector":
            rows = [{"word": word, "count": count} for word, count in counts.items()]
            for name, content in projector_files(vectors, rows).items():
                storage.write(scratch / name, content)
        else:
            with _PACKERS.get(packing, open)(scratch, "wb") as file:
                file.writelines(_word2vec(counts, vectors, form == "word2vec-binary"))
    return {"path": str(path), "format": form, "words": len(counts), "size": vectors.shape[1]}


def _word2vec(words: Iterable[str], vectors: NDArray[np.float32], binary: bool) -> Iterator[bytes]:
    yield f"{len(vectors)} {vectors.shape[1]}\n".encode()
    for word, vector in zip(words, vectors, strict=True):
        values = vector.astype("<f4").tobytes() if binary else _line(vector, " ").encode()
        yield word.encode() + b" " + values + b"\n"


def projector_files(
    vectors: NDArray[np.float32], rows: Sequence[Mapping[str, Any]]
) -> dict[str, bytes]:
    """The Projector's two files. It splits at tabs, knows no quoting, and runs no formulas."""
    table = [list(rows[0] if rows else []), *(row.values() for row in rows)]
    cells = ([" ".join(str(cell).split()) for cell in row] for row in table)
    return {
        "vectors.tsv": "".join(_line(vector, "\t") + "\n" for vector in vectors).encode(),
        "metadata.tsv": "".join("\t".join(row) + "\n" for row in cells).encode(errors="replace"),
    }


def _line(vector: NDArray[np.float32], gap: str) -> str:
    return gap.join(["%.6g"] * len(vector)) % tuple(vector.tolist())
