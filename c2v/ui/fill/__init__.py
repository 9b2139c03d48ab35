"""The parts of the Fill page."""
