"""The files that visitors upload, and the long texts that they paste.

Streamlit forgets an upload when its box leaves the screen, and adds each to the last. So the files
are taken out of its box at once, and listed under it. A new upload takes the place of the last.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from c2v.errors import MAX_CHARACTERS, MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES, C2VError
from c2v.readers import columns, prose
from c2v.readers.document import Budget, Source
from c2v.readers.files import PROSE_SUFFIXES, SUFFIXES, documents
from c2v.readers.notices import collected, listed
from c2v.ui import box, held, show
from c2v.ui.memo import Memo

Value = TypeVar("Value")

_MAX_PASTED_MB = 25  # Streamlit's default for all the text that a browser sends at once
_NOTICES_SHOWN = 5
_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "windows-1252": "Western (Windows)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1254": "Turkish",
    "gb18030": "Chinese (GBK)",
    "big5": "Chinese (Big5)",
    "cp932": "Japanese (Shift-JIS)",
    "euc_jp": "Japanese (EUC)",
    "cp949": "Korean",
    "cp1251": "Cyrillic (Windows)",
    "koi8-r": "Cyrillic (KOI8)",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
}
_readings: Memo[Any] = Memo(8)


class Upload(NamedTuple):
    name: str
    content: bytes
    id: str  # differs for each upload, so it can key a cache


def one_file(label: str, kinds: list[str], key: str) -> Upload | None:
    """Draw a box for one file with one of these endings, or with any if there are none."""
    return next(iter(_box(label, kinds, key, several=False)), None)


def forget(key: str) -> None:
    """Empty a box, from the page's next run on."""
    held.put(key, [])


def sources(key: str) -> list[Source]:
    """Draw a box for files of text, and once it has some, their encoding and column."""
    about = f"Choose several files at once to read them together. It reads {', '.join(SUFFIXES)}."
    # The box takes any kind, since its own refusal is a red mark that gives no way out.
    files = _box("Documents, tables or archives", [], key, several=True, about=about)
    if not files:
        return []
    if sum(len(file.content) for file in files) > MAX_UPLOAD_BYTES:
        raise C2VError(
            f"The files together are past the limit of {MAX_UPLOAD_BYTES // 2**20} MB. "
            "Upload fewer, or use the command c2v train, which has no limit."
        )
    row = st.container(horizontal=True)
    with row:
        encoding = encoding_box(key)
    known = _of_known_kinds(files)
    found = [Source(Path(file.name), encoding=encoding, content=file.content) for file in known]
    tables, _ = _once(("columns", *found), lambda: _columns(found))
    with row:
        column = _column_box(tables, key)
    return [replace(source, column=column) for source in found]


def document_text(key: str, limit: int | None = MAX_CHARACTERS) -> str:
    """Draw `sources`, and return their prose. It stops a little past a limit on its characters."""
    files = sources(key)
    return read(("prose", limit, *files), lambda: prose.text(files, budget(), limit).strip())


def pasted_source(text: str) -> list[Source]:
    """What was pasted, if anything was, as a file."""
    content = text.encode(errors="replace")
    return [Source(Path("pasted.txt"), encoding="utf-8", content=content)] if text.strip() else []


def budget() -> Budget:
    return Budget(MAX_UNPACKED_BYTES)


def read(asked: Hashable, work: Callable[[], Value]) -> Value:
    """Read some files, unless that was done lately for the same request. Show the notices."""
    value, said = _once(asked, work)
    show_notices(said)
    return value


def pasted_text(label: str, key: str, rows: int = 5) -> str:
    """Draw a box for a long text. The key is one of `chosen.STORED`."""
    text = box.draw(label, key, live=False, rows=rows, labelled=True)
    if len(text.encode(errors="replace")) > _MAX_PASTED_MB * 10**6:
        raise C2VError(f"Pasted text is limited to {_MAX_PASTED_MB} MB. Upload it as a file.")
    return text


def encoding_box(key: str) -> str | None:
    """Draw a box in which the visitor can name the encoding of the files."""
    return st.selectbox(
        "Encoding",
        _ENCODINGS,
        index=None,
        format_func=lambda name: _ENCODINGS.get(name, name),
        key=f"{key}_encoding",
        help="For a file that is refused, or whose letters look wrong. You can type another name.",
        placeholder="Automatic",
        accept_new_options=True,
        persist_state="session",
    )


def show_notices(found: Sequence[str]) -> None:
    if found:
        lines = [show.plain(notice) for notice in found[:_NOTICES_SHOWN]]
        more = len(found) - len(lines)
        st.info("\n\n".join(lines + [f"And {more:,} more."] * bool(more)), icon=":material/info:")


def _box(
    label: str, kinds: list[str], key: str, several: bool, about: str | None = None
) -> list[Upload]:
    files: list[Upload] = held.get(key, [])
    box_key = key + held.get(f"{key} round", "")

    def take() -> None:
        value = held.in_widget(box_key)
        in_box = value if several else [value]
        if new := [file for file in in_box if isinstance(file, UploadedFile)]:
            held.put(key, [Upload(file.name, file.getvalue(), file.file_id) for file in new])
            held.put(f"{key} round", new[0].file_id)  # only a new key empties Streamlit's box
            if run := get_script_run_ctx():  # or it would keep every file until the visitor leaves
                run.uploaded_file_mgr.remove_session_files(run.session_id)

    def remove(file: Upload) -> None:
        held.put(key, [other for other in files if other is not file])

    st.file_uploader(label, kinds or None, several, box_key, about, on_change=take)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if files:
            st.caption("To be read:", width="content")
        for file in files:
            name = show.plain(file.name)
            st.button(name, file.id, "Remove it", remove, (file,), icon=":material/close:")
    return files


def _of_known_kinds(files: list[Upload]) -> list[Upload]:
    known = [file for file in files if file.name.lower().endswith(SUFFIXES)]
    others = listed([file.name for file in files if file not in known])
    if not known:
        raise C2VError(f"c2v cannot read {others}. A file must end in {', '.join(SUFFIXES)}.")
    if others:
        show_notices([f"Skipped, as not text: {others}."])
    return known


def _once(asked: Hashable, work: Callable[[], Value]) -> tuple[Value, list[str]]:
    """A reading and its notices. Only a hash of the request is kept, since that holds the files."""

    def noted() -> tuple[Value, list[str]]:
        with collected() as said:
            try:
                return work(), said
            except C2VError:
                show_notices(said)  # they may explain the refusal
                raise

    return _readings.get(hash(asked), noted)


def _columns(files: list[Source]) -> list[list[str]]:
    """Each table's columns, the likeliest first."""
    shared = budget()
    tables = (file for file in files if file.path.suffix.lower() not in PROSE_SUFFIXES)
    found = (columns.names(document) for file in tables for document in documents(file, shared))
    return list(filter(None, found))


def _column_box(tables: list[list[str]], key: str) -> str | None:
    options = list(dict.fromkeys(name for names in tables for name in names))
    if not options:
        return None
    agreed = all(names[0] == options[0] for names in tables)
    return st.selectbox(
        "The column that holds the text",
        options,
        index=0 if agreed else None,
        key=f"{key}_column_{hash(tuple(options))}",  # other tables get a new default
        placeholder="The likeliest of each",
        persist_state="session",
    )
