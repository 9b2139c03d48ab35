"""The benchmarks' formats and measures, marking quizzes, and the bundled model's card."""
