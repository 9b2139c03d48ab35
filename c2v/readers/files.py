"""Users' files as streams of text, whatever their folder, archive or encoding."""

import bz2
import codecs
import contextlib
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any, TextIO

from c2v.errors import C2VError, quoted

TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson")
PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zip")
SUFFIXES = (".txt", ".md", *TABLE_SUFFIXES, *PACKED_SUFFIXES)

_SAMPLE_BYTES = 2**16
_MAX_NESTING = 3
_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d(1AY|\x17rE)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_BOMS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\ufffd]")
_DAMAGE = (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile, NotImplementedError)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# A Windows file can be plain ASCII for megabytes, so no sample settles it: decide byte by byte.
codecs.register_error("c2v-windows-1252", _as_windows_1252)


@dataclass(frozen=True)
class Document:
    name: str
    text: TextIO  # line endings arrive as "\n"

    @property
    def suffix(self) -> str:
        """`.csv` for `Reviews.CSV.gz`."""
        suffixes = [s for s in PurePath(self.name.lower()).suffixes if s not in PACKED_SUFFIXES]
        return suffixes[-1] if suffixes else ""


class Budget:
    """How many more bytes may be unpacked. One serves all the files of an upload."""

    def __init__(self, limit: int | None = None) -> None:
        self.limit, self.spent = limit, 0

    def spend(self, size: int, name: str) -> None:
        self.spent += size
        if self.limit is not None and self.spent > self.limit:
            raise C2VError(
                f"{quoted(name)} unpacks past the limit of {self.limit / 2**20:,.0f} MB. "
                "Use a part of it, or the command c2v train, which has no limit."
            )


class _Metered(io.RawIOBase):
    """Charges what is read to a budget, and turns a failed read into a clear error."""

    def __init__(self, name: str, stream: IO[bytes], budget: Budget) -> None:
        self.label, self.stream, self.budget = name, stream, budget

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _naming_damage(self.label):
            data = self.stream.read(len(buffer))
        self.budget.spend(len(data), self.label)
        buffer[: len(data)] = data
        return len(data)


@contextlib.contextmanager
def _naming_damage(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or "it is damaged or cut short"
        raise C2VError(f"Cannot read {quoted(name)}: {cause}. Try a fresh copy.") from error


def _is_wanted(path: PurePath) -> bool:
    hidden = any(part.startswith((".", "__MACOSX")) for part in path.parts)
    return path.suffix.lower() in SUFFIXES and not hidden


def files_under(path: Path) -> list[Path]:
    """The file itself, or a folder's text files in name order."""
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise C2VError(f"There is no file or folder at {quoted(str(path), 200)}. Check the path.")
    found = [p for p in path.rglob("*") if _is_wanted(p.relative_to(path)) and p.is_file()]
    return sorted(p for p in found if p.stat().st_size) or _no_text_files(path.name)


def _no_text_files(name: str) -> Any:
    raise C2VError(f"{quoted(name)} holds no text files. They must end in {', '.join(SUFFIXES)}.")


def documents(path: Path, budget: Budget | None = None) -> Iterator[Document]:
    """Each text in a file, a folder or an archive. Read one before asking for the next."""
    for file in files_under(path):
        with _naming_damage(file.name), file.open("rb") as stream:
            yield from unpack(file.name, stream, budget or Budget())


def unpack(name: str, stream: IO[bytes], budget: Budget, depth: int = 0) -> Iterator[Document]:
    """Each text in a seekable stream. Its first bytes say how it is packed, whatever its name."""
    if depth > _MAX_NESTING:
        raise C2VError(f"{quoted(name)} is packed too many times over. Unpack it first.")
    with _naming_damage(name):
        sample = stream.read(_SAMPLE_BYTES)
        stream.seek(0)
        if sample.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            yield from _unzip(name, stream, budget, depth)
            return
        for magic, unpacker in _UNPACKERS.items():
            if re.match(magic, sample):
                yield from unpack(name, unpacker(stream), budget, depth + 1)
                return
    encoding = _encoding(name, sample)
    errors = "c2v-windows-1252" if encoding.startswith("utf-8") else "replace"
    buffer = io.BufferedReader(_Metered(name, stream, budget), _SAMPLE_BYTES)
    yield Document(name, io.TextIOWrapper(buffer, encoding, errors))


def _unzip(name: str, stream: IO[bytes], budget: Budget, depth: int) -> Iterator[Document]:
    archive = zipfile.ZipFile(stream)
    members = [m for m in archive.infolist() if _is_wanted(PurePath(m.filename)) and m.file_size]
    for member in sorted(members, key=lambda m: m.filename) or _no_text_files(name):
        if member.flag_bits & 1:
            raise C2VError(f"{quoted(name)} needs a password. Unpack it first.")
        if member.filename.lower().endswith(PACKED_SUFFIXES):  # text is charged as it is read
            budget.spend(member.file_size, name)
        yield from unpack(member.filename, archive.open(member), budget, depth + 1)


def _encoding(name: str, sample: bytes) -> str:
    encoding = next((e for bom, e in _BOMS.items() if sample.startswith(bom)), "utf-8")
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if encoding == "utf-8" and max(even, odd) > 4 * min(even, odd) + len(sample) / 50:
        encoding = "utf-16-be" if even > odd else "utf-16-le"  # no BOM, but spaces have a 0 byte
    text = sample.decode(encoding, "replace")
    if len(sample) < _SAMPLE_BYTES and not text.strip():
        raise C2VError(f"{quoted(name)} is empty. Choose a file with text in it.")
    # In Western languages a few letters are not UTF-8. When most are not, it is another script.
    strange = text.count("\ufffd") if encoding == "utf-8" else 0
    if len(_CONTROL.findall(text)) - strange > len(text) / 100 or text.startswith(
        ("%PDF", "{\\rtf")
    ):
        raise C2VError(f"{quoted(name)} is a binary file, not text. Save it as plain text (UTF-8).")
    if strange > len(text) / 3:
        raise C2VError(f"{quoted(name)} is not UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return encoding


def read_text(name: str, content: bytes, limit: int | None = None) -> str:
    """All the text of a small file that is already in memory."""
    return "\n".join(d.text.read() for d in unpack(name, io.BytesIO(content), Budget(limit)))
