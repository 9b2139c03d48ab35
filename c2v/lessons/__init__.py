"""The model at work, a step at a time: every number of the How it works page."""
