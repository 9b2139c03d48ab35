"""The engine, which answers questions about word ids: encoders, scores, search, the baseline."""
