"""Taking a run from its plan to its model."""
