"""Which sentences no run trains on, and which of those a run is measured by.

A sentence's words alone decide, through its signature. So it is held out with all its copies,
wherever it stands and however long the text is, and a continued model has not met it either.
"""

import numpy as np
from numpy.typing import NDArray

SHARE = 0.05
MEASURED_TOKENS = 6_000  # about; more would only slow each validation
LIMIT = int((SHARE - 0.5) * 2**64)  # signatures spread evenly from −2⁶³ to 2⁶³


class HeldOut:
    """The different sentences with the lowest signatures, gathered as a text is read."""

    def __init__(self) -> None:
        self._lowest: dict[int, NDArray[np.int32]] = {}  # by signature, in rising order

    def add(
        self, ids: NDArray[np.int32], lengths: NDArray[np.int64], signatures: NDArray[np.int64]
    ) -> None:
        """Take a block of sentences, whose ids stand end to end."""
        if not len(lengths):
            return
        ends = np.cumsum(lengths)
        found = dict(self._lowest)
        for row in np.flatnonzero(signatures <= max(LIMIT, signatures.min())):
            found.setdefault(int(signatures[row]), ids[ends[row] - lengths[row] : ends[row]].copy())
        self._lowest = {}
        tokens = 0
        for signature in sorted(found):
            self._lowest[signature] = found[signature]
            tokens += len(found[signature])
            if tokens >= MEASURED_TOKENS:
                break

    def limit(self) -> int:
        """The highest signature that is held out. Even the shortest text gives up one sentence."""
        return max(LIMIT, min(self._lowest))

    def measured(self) -> list[NDArray[np.int32]]:
        """The sentences that validation reads, each once."""
        limit = self.limit()
        return [ids for signature, ids in self._lowest.items() if signature <= limit]
