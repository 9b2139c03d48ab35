"""Maps for the page: PCA at once, and UMAP as soon as its process has drawn it."""

import concurrent.futures
from concurrent.futures import Future
from typing import NamedTuple

import streamlit as st

from c2v.errors import C2VError
from c2v.explore.points import PointSet
from c2v.explore.projection import Layout, Map, project
from c2v.explore.umap_process import UmapProcess
from c2v.ui import background, inputs, show
from c2v.ui.memo import Memo

_WAIT_SECONDS = 0.5  # a small, warm UMAP takes less, and then no PCA flashes by
_WAITING = ":material/hourglass_top: This is PCA. UMAP will replace it when it is ready."
_USUAL = Layout(neighbours=8)  # few, so that a map of some hundred points shows its clusters
umap = UmapProcess()
_queue = concurrent.futures.ThreadPoolExecutor(1, "umap")
_fits: Memo[Future[Map]] = Memo(32)
_flat: Memo[Map] = Memo(16)


class Flattened(NamedTuple):
    map: Map
    awaited: Future[Map] | None = None  # the UMAP that will take its place
    fault: str = ""


def settings() -> Layout:
    """Draw the map's settings."""
    captions = ["Keeps near points near.", "Keeps the widest differences."]
    method = inputs.one_of("Method", ["UMAP", "PCA"], "projection", st.radio, captions=captions)
    dimensions = inputs.one_of("Dimensions", [2, 3], "dimensions", st.radio, horizontal=True)
    if method == "PCA":
        return Layout("pca", dimensions)
    neighbours = inputs.number("Neighbours", (2, 100), _USUAL.neighbours, "near")
    distance = inputs.number("Minimum distance", (0.0, 0.95), _USUAL.min_distance, "gap", step=0.05)
    seed = inputs.number("Seed", (0, 2**31), _USUAL.seed, "seed", st.number_input)
    return Layout("umap", dimensions, neighbours, distance, seed)


def flatten(point_set: PointSet, layout: Layout) -> Flattened:
    """Return the map in this layout if it is ready, and else by PCA."""
    flat = Layout("pca", layout.dimensions)

    def pca() -> Map:
        return _flat.get((point_set.digest, flat), lambda: project(point_set.features, flat))

    if layout.method == "pca":
        return Flattened(pca())
    fit = _fit(point_set, layout)
    if not fit.done() or fit.cancelled():
        return Flattened(pca(), fit)
    try:
        return Flattened(fit.result())
    except C2VError as error:
        return Flattened(pca(), fault=f"{error} This is PCA.")


def status(flattened: Flattened) -> None:
    """Say why the map is PCA, if UMAP was asked for, and redraw the page when that is ready."""
    if flattened.awaited:
        background.redraw_after(flattened.awaited, lambda: st.caption(_WAITING))
    elif flattened.fault:
        st.warning(show.plain(flattened.fault))


def _fit(point_set: PointSet, layout: Layout) -> Future[Map]:
    def submit() -> Future[Map]:
        return _queue.submit(project, point_set.features, layout, umap.fit)

    key = (point_set.digest, layout)
    while (fit := _fits.get(key, submit)).cancelled():
        _fits.forget(key)
    last = st.session_state.get("_fit")
    st.session_state["_fit"] = fit
    if last is not fit:  # only a new map is waited for, so that no click is
        if last:
            last.cancel()  # it leaves the queue, and others who want it ask again
        concurrent.futures.wait([fit], _WAIT_SECONDS if umap.is_warm else 0)
    return fit
