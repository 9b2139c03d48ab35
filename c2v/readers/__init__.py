"""Users' files to prose and rows: documents, tables and quizzes.

Each format's library is imported where it is used, so it costs nothing until such a file comes.
"""
