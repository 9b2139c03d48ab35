"""Strings to tokens and back: the tokeniser, blanks, spelling and word forms."""
