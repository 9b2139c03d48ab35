"""Maps for the page: PCA at once, and UMAP as soon as its process has drawn it."""

import concurrent.futures
from concurrent.futures import Future

import streamlit as st

from c2v.errors import C2VError
from c2v.explore.points import Scene
from c2v.explore.projection import Layout, Map, project
from c2v.explore.umap_process import UmapProcess
from c2v.ui import inputs, show
from c2v.ui.memo import Memo

_WAIT_SECONDS = 0.3  # a small, warm UMAP takes less, and then no PCA flashes by
_umap = UmapProcess()
_line = concurrent.futures.ThreadPoolExecutor(1, "umap")
_fits: Memo[Future[Map]] = Memo(32)
_flat: Memo[Map] = Memo(16)


def settings(roomy: bool) -> Layout:
    """A `roomy` map starts with its points further apart, to leave space for their labels."""
    kept, usual = inputs.KEPT, Layout(neighbours=40, min_distance=0.7) if roomy else Layout()
    method = st.radio("Method", ["UMAP", "PCA"], horizontal=True, key="projection", **kept)
    dimensions = st.radio("Dimensions", [2, 3], horizontal=True, key="dimensions", **kept)
    if method == "PCA":
        return Layout("pca", dimensions)
    neighbours = st.slider("Neighbours", 2, 100, usual.neighbours, key=f"near_{roomy}", **kept)
    distance = st.slider(
        "Minimum distance", 0.0, 0.95, usual.min_distance, 0.05, key=f"gap_{roomy}", **kept
    )
    seed = st.number_input("Seed", 0, 2**31, usual.seed, key="seed", **kept)
    return Layout("umap", dimensions, neighbours, distance, seed)


def flatten(scene: Scene, layout: Layout) -> Map:
    if layout.method == "umap":
        fit = _fit(scene, layout)
        concurrent.futures.wait([fit], _WAIT_SECONDS)
        if not fit.done() or fit.cancelled():
            _swap_when_done(fit)
        else:
            try:
                return fit.result()
            except C2VError as error:
                st.warning(show.plain(f"{error} This is PCA."))
    flat = Layout("pca", layout.dimensions)
    return _flat.get((scene.digest, flat), lambda: project(scene.features, flat))


def _fit(scene: Scene, layout: Layout) -> Future[Map]:
    key = (scene.digest, layout)
    while (
        fit := _fits.get(key, lambda: _line.submit(project, scene.features, layout, _umap.fit))
    ).cancelled():
        _fits.forget(key)
    # A map that this visitor has moved on from leaves the line. Others who want it ask again.
    if (last := st.session_state.get("_fit")) not in (None, fit):
        last.cancel()
    st.session_state["_fit"] = fit
    return fit


@st.fragment(run_every=0.5)
def _swap_when_done(fit: Future[Map]) -> None:
    if fit.done():
        st.rerun()
    st.caption(":material/hourglass_top: This is PCA. UMAP will replace it when it is ready.")
