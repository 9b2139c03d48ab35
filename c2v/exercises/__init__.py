"""Questions with gaps: making worksheets, exporting them, and reading and marking quizzes."""
