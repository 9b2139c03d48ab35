"""From files of text to word ids on disk."""
