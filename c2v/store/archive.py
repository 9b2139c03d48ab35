"""A checkpoint as one zip file, to carry from one app to another."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from c2v import checkpoint
from c2v.errors import MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES, C2VError, quoted
from c2v.store import names, storage

_WAY_OUT = "Use a zip file as the Models page downloads it."


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def pack(folder: Path) -> bytes:
    paths = (folder / name for name in checkpoint.FILES)
    return zipped({path.name: path.read_bytes() for path in paths if path.exists()})


def install(name: str, content: bytes) -> None:
    """Add the model in an archive under a new name. It is loaded whole before a byte is written."""
    names.check_new(name)
    files = _unzipped(content)

    def read(path: Path) -> bytes:
        if path.name not in files:
            raise FileNotFoundError
        return files[path.name]

    vocab = checkpoint.load(Path(name), read).vocab
    if checkpoint.BASELINE in files:
        checkpoint.load_baseline(Path(name), vocab, read)
    with names.new_folder(names.imports_folder(), name) as folder:
        for file, data in files.items():
            storage.write(folder / file, data)


def _unzipped(content: bytes) -> dict[str, bytes]:
    """The checkpoint's files by name. They may stand in a folder, and others are passed over."""
    if len(content) > MAX_UPLOAD_BYTES:
        raise C2VError(f"The archive is past the limit of {MAX_UPLOAD_BYTES // 2**20} MB.")
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        members: dict[str, zipfile.ZipInfo] = {}
        for member in archive.infolist():
            path = PurePosixPath(member.filename.replace("\\", "/"))
            if path.is_absolute() or ".." in path.parts or ":" in member.filename:
                raise C2VError(f"The path {quoted(member.filename)} leaves the archive. {_WAY_OUT}")
            if path.name in checkpoint.FILES and members.setdefault(path.name, member) != member:
                raise C2VError(f"The archive holds more than one model. {_WAY_OUT}")
        if sum(member.file_size for member in members.values()) > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES // 2**20
            raise C2VError(f"The archive unpacks past the limit of {limit} MB. {_WAY_OUT}")
        # Only these two kinds, read with a size, are sure to stop at the size that they declare.
        if any(
            m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            for m in members.values()
        ):
            raise C2VError(f"The archive uses an unusual compression. {_WAY_OUT}")
        # Asking for a byte more reaches the end, where the checksum is tested.
        return {name: archive.open(m).read(m.file_size + 1) for name, m in members.items()}
    except C2VError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise C2VError(f"The file is not a zip archive, or is damaged. {_WAY_OUT}") from error
