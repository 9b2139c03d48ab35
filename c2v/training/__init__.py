"""From files to a finished run: the corpus, the plan, the workers and the record."""
