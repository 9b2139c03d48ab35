"""Where things live on disk: atomic writes, names and archives."""
