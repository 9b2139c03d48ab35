"""Users' files as documents, whatever their folder, archive or format."""

import bz2
import contextlib
import functools
import gzip
import io
import lzma
import os
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import IO, Any

from more_itertools import peekable

from c2v.errors import C2VError, quoted
from c2v.readers import columns, epub, pdf, records, subtitles, web, word
from c2v.readers.decoding import decoded
from c2v.readers.document import Budget, Document, DocumentKind, Source, TooLarge
from c2v.readers.notices import Omissions, Omit, collected, listed, notify

_KINDS = {
    ".txt": DocumentKind.PLAIN,
    ".md": DocumentKind.MARKDOWN,
    ".csv": DocumentKind.TABLE,
    ".tsv": DocumentKind.TABLE,
    ".jsonl": DocumentKind.RECORDS,
    ".ndjson": DocumentKind.RECORDS,
}
_ZIPPED = (".docx", ".xlsx", ".epub")
_PAGES = (".html", ".htm", ".xhtml")
_SUBTITLES = (".srt", ".vtt")
# These often lie beside a text and hold none, as a scan or a file of settings does. So in a folder
# or an archive, one that cannot be read is skipped.
_CONVERTED = (*_ZIPPED, ".pdf", ".json", *_PAGES, *_SUBTITLES)
_PACKED = (".gz", ".bz2", ".xz", ".zip")
SUFFIXES = (*_KINDS, *_CONVERTED, *_PACKED)
PROSE_SUFFIXES = (".txt", ".md", ".docx", ".epub", ".pdf", *_PAGES, *_SUBTITLES)  # with no columns

_HIDDEN = re.compile(r"(?:^|/)(?:\.[^/]|__MACOSX|~\$)")  # ~$ is Office's mark of an open document
_MAX_NESTING = 3
_SIGNATURE_BYTES = 16
_END_RECORD_BYTES = 2**16 + 22  # at most, with a zip's comment
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d(1AY|\x17rE)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_REFUSED = {
    b"{\\rtf": "is rich text (RTF). Save it as .docx, or as plain text.",
    b"\xd0\xcf\x11\xe0": "is an old or locked Office file. Save it as .docx or .xlsx, unlocked.",
}


def files_in(source: Source) -> list[Source]:
    """The source itself, or a folder's readable files in name order. The others are named."""
    folder = source.path
    if source.content is not None or folder.is_file():
        return [source]
    if not folder.is_dir():
        raise C2VError(f"There is no file or folder at {quoted(str(folder), 200)}. Check the path.")
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    sizes = {file.relative_to(folder).as_posix(): file.stat().st_size for file in files}
    wanted = [replace(source, path=folder / name) for name in _wanted(folder.name, sizes)]
    readable = list(filter(_opens, wanted))
    if not readable:
        raise _no_text_files(folder.name, list(sizes))
    return readable


def documents(
    file: Source, budget: Budget, omissions: Omissions | None = None
) -> Iterator[Document]:
    """Each text in a file or an archive. Read one before asking for the next."""
    name = file.path.name
    with _naming_damage(name), file.open() as stream:
        size = stream.seek(0, io.SEEK_END)
        stream.seek(0)
        yield from _Opener(file, budget, omissions or Omissions()).open(name, stream, size)


def read_text(file: Source, limit: int | None = None) -> str:
    """A small file of data as it stands, where its prose is not wanted. A workbook comes as CSV."""
    return "\n".join("".join(document.pieces) for document in documents(file, Budget(limit)))


@dataclass(frozen=True)
class _Opener:
    """Opens one layer of a file. A layer's size is charged to the budget before it is read."""

    source: Source
    budget: Budget
    omissions: Omissions
    depth: int = 0

    def open(self, name: str, stream: IO[bytes], size: int) -> Iterator[Document]:
        """The first bytes say how a file is packed, whatever its name."""
        if self.depth > _MAX_NESTING:
            raise C2VError(f"{quoted(name)} is packed too many times over. Unpack it first.")
        with _naming_damage(name):
            signature = stream.read(_SIGNATURE_BYTES)
            stream.seek(0)
            openers = (way for mark, way in _DECOMPRESSORS.items() if re.match(mark, signature))
            if decompressor := next(openers, None):
                yield from self._decompress(name, decompressor(stream))
            elif signature.startswith((b"PK\x03\x04", b"PK\x05\x06")):
                yield from self._unzip(name, stream)
            else:
                self.budget.spend(0 if self.depth else size, name)
                yield self._document(name, *self._contents(name, stream, size, signature))

    def _inner(self) -> "_Opener":
        return replace(self, depth=self.depth + 1)

    def _omit(self, name: str) -> Omit:
        return functools.partial(self.omissions.note, name)

    def _decompress(self, name: str, stream: IO[bytes]) -> Iterator[Document]:
        size = 0
        if self.budget.limit is not None:  # these formats do not declare their size
            while chunk := stream.read(2**20):
                size += len(chunk)
                self.budget.spend(len(chunk), name)
            stream.seek(0)
        yield from self._inner().open(name, stream, size)

    def _unzip(self, name: str, stream: IO[bytes]) -> Iterator[Document]:
        archive = zipfile.ZipFile(stream)
        _check_directory(archive, stream)
        members = sorted(archive.infolist(), key=lambda member: member.filename)
        sizes = {member.filename: member.file_size for member in members if not member.is_dir()}
        if sizes.keys() & {"[Content_Types].xml", epub.CONTAINER} or _suffix(name) in _ZIPPED:
            yield from self._zipped_document(name, stream, archive, sizes)
            return
        names = set(_wanted(name, sizes))
        wanted = [member for member in members if member.filename in names]  # two may share one
        if any(member.flag_bits & 1 for member in wanted):
            raise C2VError(f"{quoted(name)} needs a password. Unpack it first.")
        self.budget.spend(sum(member.file_size for member in wanted), name)
        found = False
        for member in wanted:
            with _skipping_unreadable(member.filename):
                file = archive.open(member)
                yield from self._inner().open(member.filename, file, member.file_size)
                found = True
        if not found:
            raise _no_text_files(name, list(sizes))

    def _zipped_document(
        self, name: str, stream: IO[bytes], archive: zipfile.ZipFile, sizes: dict[str, int]
    ) -> Iterator[Document]:
        """A Word, Excel or EPUB file is a zip of XML and pictures."""
        self.budget.spend(sum(sizes.values()), name)
        parsed = (size for part, size in sizes.items() if part.endswith((".xml", ".css", *_PAGES)))
        self.budget.check_parsed_whole(sum(parsed), name)
        if archive.testzip():  # which also shows that the declared sizes are true
            raise zipfile.BadZipFile
        omit = self._omit(name)
        if epub.CONTAINER in sizes or _suffix(name) == ".epub":
            yield self._document(name, DocumentKind.PLAIN, epub.chapters(name, archive, omit))
            return
        stream.seek(0)
        content = io.BytesIO(stream.read())
        if not any(part.startswith("xl/") for part in sizes):
            yield self._document(name, DocumentKind.PLAIN, word.stories(content, omit))
            return
        from c2v.readers import excel

        sheets = excel.sheets(name, content, self.budget, omit)
        if not sheets:
            raise _empty(name)
        several = len(sheets) > 1
        for title, lines in sheets.items():
            own = f"{name}, sheet {title}" if several else name
            yield Document(own, DocumentKind.TABLE, lines, omit, optional=several)

    def _contents(
        self, name: str, stream: IO[bytes], size: int, signature: bytes
    ) -> tuple[DocumentKind, Iterable[str]]:
        for mark, refusal in _REFUSED.items():
            if signature.startswith(mark):
                raise C2VError(f"{quoted(name)} {refusal}")
        suffix = _suffix(name)
        omit = self._omit(name)
        if suffix == ".pdf" or signature.startswith(b"%PDF-"):
            return DocumentKind.PLAIN, [pdf.prose(name, stream.read(), self.budget, omit)]
        if suffix in _ZIPPED and size:
            raise zipfile.BadZipFile
        pieces = peekable(decoded(name, stream, self.source.encoding))
        kind = _KINDS.get(suffix, DocumentKind.PLAIN)
        if kind == DocumentKind.TABLE and self.source.is_list:
            kind = kind if columns.is_headed(pieces.peek("")) else DocumentKind.PLAIN
        if suffix not in _CONVERTED:
            return kind, pieces
        self.budget.check_parsed_whole(size, name)
        text = "".join(pieces)
        if suffix == ".json":
            return DocumentKind.RECORDS, records.as_lines(name, text)
        if suffix in _PAGES:
            return kind, [web.prose(text, omit)]
        return kind, subtitles.dialogue(name, text, omit)

    def _document(self, name: str, kind: DocumentKind, pieces: Iterable[str]) -> Document:
        """It is read as far as its first word, to make sure that it has one."""
        rest = _guarded(name, pieces)
        if first := next(filter(str.strip, rest), None):
            return Document(name, kind, chain([first], rest), self._omit(name))
        raise _empty(name)


def _check_directory(archive: zipfile.ZipFile, stream: IO[bytes]) -> None:
    """zipfile trusts an archive's list of its files, which damage can shorten or misspell."""
    stream.seek(max(0, stream.seek(0, io.SEEK_END) - _END_RECORD_BYTES))
    end_record = stream.read().rpartition(b"PK\x05\x06")[2]
    count = int.from_bytes(end_record[6:8], "little")  # of a larger number, 16 bits or all ones
    if count not in (len(archive.infolist()) & 0xFFFF, 0xFFFF):
        raise zipfile.BadZipFile
    for member in archive.infolist():
        with contextlib.suppress(RuntimeError):  # a password or a rare method, which may not matter
            archive.open(member).close()  # which checks the name against the member's own


def _suffix(name: str) -> str:
    """`.csv` for `Reviews.CSV.gz`."""
    stem, suffix = os.path.splitext(name.lower())
    return _suffix(stem) if suffix in _PACKED else suffix


def _wanted(container: str, sizes: dict[str, int]) -> list[str]:
    """The files of a folder or an archive that are worth opening. The others are named."""
    visible = [name for name in sizes if not _HIDDEN.search(name)]
    wanted = [name for name in visible if name.lower().endswith(SUFFIXES) and sizes[name]]
    skipped = sorted({*visible} - {*wanted})
    if wanted and skipped:
        notify(f"Skipped in {quoted(container)}, as empty or not text: {listed(skipped)}.")
    return wanted


def _opens(file: Source) -> bool:
    """Whether a file may give any text. Its notices are left for the real reading."""
    with _skipping_unreadable(file.path.name), collected():
        return _suffix(file.path.name) not in _CONVERTED or any(documents(file, Budget()))
    return False


@contextlib.contextmanager
def _skipping_unreadable(name: str) -> Iterator[None]:
    try:
        yield
    except C2VError as error:
        if isinstance(error, TooLarge) or _suffix(name) not in _CONVERTED:
            raise
        notify(f"Skipped a file. {error}")


def _guarded(name: str, pieces: Iterable[str]) -> Iterator[str]:
    with _naming_damage(name):
        yield from pieces


@contextlib.contextmanager
def _naming_damage(name: str) -> Iterator[None]:
    """Turn any failure of a library into a clear error. Damage raises all manner of exceptions."""
    try:
        yield
    except (C2VError, ImportError):
        raise
    except Exception as error:
        damage = "it is damaged, cut short, or not what its name says"
        cause = getattr(error, "strerror", None) or damage
        raise C2VError(f"Cannot read {quoted(name)}: {cause}. Try a fresh copy.") from error


def _empty(name: str) -> C2VError:
    return C2VError(f"{quoted(name)} is empty. Choose a file with text in it.")


def _no_text_files(name: str, contents: Sequence[str]) -> C2VError:
    only = f", only {listed(contents)}" if contents else ""
    return C2VError(
        f"{quoted(name)} holds no text files that can be read{only}. "
        f"They must end in {', '.join(SUFFIXES)}."
    )
