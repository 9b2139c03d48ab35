"""Users' files to prose and rows. `prose.paragraphs` is the one way from a file to its text.

Each format's library is imported where it is used, so it costs nothing until such a file comes.
"""
