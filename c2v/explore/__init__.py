"""Neighbours, senses and maps, for notebooks. The Explore page calls the same functions."""

from c2v.explore.index import Index
from c2v.explore.passages import Passages
from c2v.explore.points import around, neighbourhood, uses_of
from c2v.explore.projection import Layout, project
from c2v.explore.senses import cluster, cluster_names, spread

__all__ = [
    "Index",
    "Layout",
    "Passages",
    "around",
    "cluster",
    "cluster_names",
    "neighbourhood",
    "project",
    "spread",
    "uses_of",
]
