"""Records that were read from JSON, which damage can leave well formed and still wrong."""

from types import GenericAlias
from typing import TypeVar, get_origin

T = TypeVar("T")

# What making a record from damaged JSON can raise.
FAULTS = (ValueError, KeyError, TypeError, AttributeError, IndexError)


def typed(record: T) -> T:
    """Return a dataclass that was read from a file, if each field has the type that it declares."""
    for name, kind in type(record).__annotations__.items():
        if kind is float:
            kind = int | float
        elif isinstance(kind, GenericAlias):
            kind = get_origin(kind)
        if not isinstance(getattr(record, name), kind):
            raise TypeError(name)
    return record
