"""Users' files to prose and rows: documents and tables.

Each format's library is imported where it is used, so it costs nothing until such a file comes.
"""
