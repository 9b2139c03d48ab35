"""The worksheet that `c2v.exercise` returns: a gapped text that can be printed and saved."""

import os
from pathlib import Path

from c2v.errors import C2VError, quoted
from c2v.exercises import exports
from c2v.exercises.gaps import GappedText
from c2v.store import storage


class Sheet(GappedText):
    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a new file, of the kind that its ending names: .docx, .html, .gift or .csv."""
        path = Path(path)
        write = exports.FORMATS.get(path.suffix.lower())
        if write is None:
            endings = ", ".join(exports.FORMATS)
            raise C2VError(f"c2v cannot write {quoted(path.name)}. End the name in {endings}.")
        storage.check_new(path)
        if not self.gaps:
            raise C2VError(f"There are no gaps, so nothing was written. {self.note}")
        storage.write(path, write(self))

    def __str__(self) -> str:
        return exports.plain(self)
