"""A folder's files as one zip, to carry a model from one app to another."""

import io
import zipfile
import zlib
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

from c2v.errors import MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES, C2VError, quoted

_WAY_OUT = "Use a zip file as the Models page downloads it."
# Only these two kinds, read with a size, are sure to stop at the size that they declare.
_BOUNDED_KINDS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_END_RECORD = b"PK\5\6"  # starts a zip's last record, which counts its files
_COUNT_OFFSET = 10
_COUNT_IS_ELSEWHERE = 0xFFFF  # in a Zip64 archive


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def unzipped(content: bytes, wanted: Collection[str]) -> dict[str, bytes]:
    """The wanted files by name. They may stand in a folder, and others are passed over."""
    if len(content) > MAX_UPLOAD_BYTES:
        raise C2VError(f"The archive is past the limit of {MAX_UPLOAD_BYTES // 2**20} MB.")
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        members = _wanted_members(archive, wanted)
        _check_listing(archive, content)
        # Asking for a byte more reaches the end, where the checksum is tested.
        return {name: archive.open(m).read(m.file_size + 1) for name, m in members.items()}
    except C2VError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise C2VError(f"The file is not a zip archive, or is damaged. {_WAY_OUT}") from error


def _wanted_members(
    archive: zipfile.ZipFile, wanted: Collection[str]
) -> dict[str, zipfile.ZipInfo]:
    members: dict[str, zipfile.ZipInfo] = {}
    for member in archive.infolist():
        path = PurePosixPath(member.filename.replace("\\", "/"))
        if path.is_absolute() or ".." in path.parts or ":" in member.filename:
            raise C2VError(f"The path {quoted(member.filename)} leaves the archive. {_WAY_OUT}")
        if path.name in wanted and members.setdefault(path.name, member) != member:
            raise C2VError(f"The archive holds more than one model. {_WAY_OUT}")
    if sum(member.file_size for member in members.values()) > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // 2**20
        raise C2VError(f"The archive unpacks past the limit of {limit} MB. {_WAY_OUT}")
    if any(member.compress_type not in _BOUNDED_KINDS for member in members.values()):
        raise C2VError(f"The archive uses an unusual compression. {_WAY_OUT}")
    return members


def _check_listing(archive: zipfile.ZipFile, content: bytes) -> None:
    """Raise if damage has renamed or hidden a file. No checksum covers a zip's list of files."""
    for member in archive.infolist():
        archive.open(member).close()  # compares the listed name with the one beside the data
    place = content.rindex(_END_RECORD) + _COUNT_OFFSET
    count = int.from_bytes(content[place : place + 2], "little")
    if count not in (len(archive.infolist()), _COUNT_IS_ELSEWHERE):
        raise zipfile.BadZipFile
