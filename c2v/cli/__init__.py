"""The command line. It starts without the engine, so that `c2v --help` is instant."""

from c2v.cli.entry import main
from c2v.cli.flags import parser

__all__ = ["main", "parser"]
