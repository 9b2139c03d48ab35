"""The benchmarks' formats and measures, and the bundled model's card."""
