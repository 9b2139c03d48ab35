"""Maps for the page: PCA at once, and UMAP as soon as its process has drawn it."""

import streamlit as st

from c2v.errors import C2VError
from c2v.explore.points import PointSet
from c2v.explore.projection import Layout, Map, project
from c2v.explore.umap_process import UmapProcess
from c2v.ui import background, inputs
from c2v.ui.memo import Memo

_WAIT_SECONDS = 0.5  # a small, warm UMAP takes less, and then no PCA flashes by
_WAITING = "This is PCA. UMAP will replace it when it is ready."
_USUAL = Layout(neighbours=8)  # few, so that a map of some hundred points shows its clusters
umap = UmapProcess()
_fits: background.Jobs[Map] = background.Jobs(32)
_flat: Memo[Map] = Memo(16)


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


def flatten(point_set: PointSet, layout: Layout) -> tuple[Map, str]:
    """Return the map in this layout if it is ready, and else by PCA. Say so if UMAP has failed."""
    fault = ""
    if layout.method == "umap":
        try:
            if ready := _fits.result(
                (point_set.digest, layout),
                _WAITING,
                lambda update: project(point_set.features, layout, umap.fit),
                patience=_WAIT_SECONDS if umap.is_warm else 0,
            ):
                return ready, fault
        except C2VError as error:
            fault = f"{error} This is PCA."
    flat = Layout("pca", layout.dimensions)
    return _flat.get((point_set.digest, flat), lambda: project(point_set.features, flat)), fault
