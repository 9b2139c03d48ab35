"""The card that adds BERT and its kin, to be set side by side with context2vec."""

import contextlib
import functools
import importlib.util
import threading
from concurrent.futures import CancelledError

import streamlit as st

from c2v.errors import NEEDS_TRANSFORMERS
from c2v.store import rivals, storage
from c2v.ui import background, deleting, hosting, shell, show
from c2v.ui.background import Job

_downloads: dict[str, Job[None]] = {}


def card() -> None:
    """Draw a row for each rival. A read-only server shows only those that it has."""
    names = list(rivals.added() if hosting.read_only() else rivals.RIVALS)
    if not names:
        return
    with st.card("Compare with BERT", caption="Later and larger models, from Hugging Face"):
        if importlib.util.find_spec("transformers") is None:
            st.info(show.plain(NEEDS_TRANSFORMERS))
            return
        for name in names:
            with st.container(gap="xsmall"), show.errors(stop=False):
                _row(name)
        st.caption("They answer under **Side by side** on Fill and Score, but draw no maps.")


def _row(name: str) -> None:
    rival = rivals.RIVALS[name]
    st.markdown(f"**{name}** :gray[:small[{rival.about} · {rival.megabytes} MB]]")
    with st.container(horizontal=True, gap="xsmall"):
        if name in rivals.added():
            if st.button("Compare", f"compare_{name}", icon=":material/compare_arrows:"):
                shell.go("fill", versus=True, rival=name)
            if not hosting.read_only():
                remove = functools.partial(storage.remove, rivals.folder(name))
                deleting.button("Delete", f"rival_{name}", f"This server's copy of {name}", remove)
        elif name not in _downloads or _downloads[name].outcome.done():
            add = functools.partial(_add, name)
            st.button(f"Add {name}", f"add_{name}", icon=":material/download:", on_click=add)
        else:
            st.button("Cancel", f"cancel_{name}", on_click=_downloads[name].cancelled.set)
    if job := _downloads.get(name):
        if job.outcome.done():
            with contextlib.suppress(CancelledError):
                _downloads.pop(name, job).outcome.result()  # which raises what went wrong
        else:
            background.watch(job)


def _add(name: str) -> None:
    job = Job(f"Downloading {name}", functools.partial(rivals.download, name), threading.Lock())
    _downloads.setdefault(name, job).start()
