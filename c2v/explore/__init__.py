"""Neighbours, senses and maps, for notebooks. The Explore page calls the same functions."""

from c2v.explore.atlases import atlas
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
    "atlas",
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
