"""Users' files to prose and rows: documents, tables and quizzes."""
