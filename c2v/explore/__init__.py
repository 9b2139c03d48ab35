"""Neighbours, senses and maps, for notebooks. The Explore page calls the same functions."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from c2v.explore.cards import cluster_names, sense_cards
    from c2v.explore.clustering import cluster
    from c2v.explore.comparing import compare, most_changed
    from c2v.explore.index import Index
    from c2v.explore.kwic import concordance
    from c2v.explore.passages import Passages
    from c2v.explore.points import around, neighbourhood, uses_of
    from c2v.explore.projection import Layout, project
    from c2v.explore.search import fillers
    from c2v.explore.senses import spread

__all__ = [
    "Index",
    "Layout",
    "Passages",
    "around",
    "cluster",
    "cluster_names",
    "compare",
    "concordance",
    "fillers",
    "most_changed",
    "neighbourhood",
    "project",
    "sense_cards",
    "spread",
    "uses_of",
]

# Imported on first use, so that UMAP's process need not load the engine.
_HOMES = {
    "Index": "index",
    "Layout": "projection",
    "Passages": "passages",
    "around": "points",
    "cluster": "clustering",
    "cluster_names": "cards",
    "compare": "comparing",
    "concordance": "kwic",
    "fillers": "search",
    "most_changed": "comparing",
    "neighbourhood": "points",
    "project": "projection",
    "sense_cards": "cards",
    "spread": "senses",
    "uses_of": "points",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'c2v.explore' has no attribute {name!r}")
    return getattr(importlib.import_module(f"c2v.explore.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
