"""The prose of an EPUB book."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree import ElementTree

from c2v.errors import C2VError, quoted
from c2v.readers import web
from c2v.readers.decoding import decoded
from c2v.readers.notices import Omit

CONTAINER = "META-INF/container.xml"  # every EPUB has one
_ENCRYPTION = "META-INF/encryption.xml"


def chapters(name: str, archive: zipfile.ZipFile, omit: Omit) -> Iterator[str]:
    """The prose of each, in the order of reading."""

    def elements(file: str, tag: str) -> list[dict[str, str]]:
        found = ElementTree.fromstring(archive.read(file)).iterfind(f".//{{*}}{tag}")
        return [{key: unquote(value) for key, value in one.items()} for one in found]

    package = elements(CONTAINER, "rootfile")[0]["full-path"]
    items = {item["id"]: item for item in elements(package, "item")}
    locks = elements(_ENCRYPTION, "CipherReference") if _ENCRYPTION in archive.namelist() else []
    sheets = (file for file in archive.namelist() if file.endswith(".css"))
    sheet = "".join(archive.read(file).decode("utf-8-sig", "replace") for file in sheets)
    for chapter in dict.fromkeys(one["idref"] for one in elements(package, "itemref")):
        item = items[chapter]
        file = posixpath.normpath(posixpath.join(posixpath.dirname(package), item["href"]))
        if any(lock["URI"] == file for lock in locks):
            raise C2VError(f"{quoted(name)} is locked by DRM. Use a copy that is not.")
        kind = item.get("media-type", "xml")
        if kind.startswith("text/") or kind.endswith("xml"):  # and no picture or sound
            yield web.prose("".join(decoded(name, io.BytesIO(archive.read(file)))), omit, sheet)
