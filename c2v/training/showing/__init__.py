"""What a run has learned, as its watcher sees it."""
