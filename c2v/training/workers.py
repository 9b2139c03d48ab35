"""The entry of each extra worker that `c2v train` starts on this machine."""

import sys
from pathlib import Path

from c2v.backend import distributed as team
from c2v.backend import processes
from c2v.training import recorder as loop

if __name__ == "__main__":
    store, rank, size = sys.argv[1:]
    processes.say_ready()
    with team.join(Path(store), int(rank), int(size)) as joined:
        loop.follow(joined)
