"""Training: `launch.py` has `c2v.train`, and each folder has one of its three jobs."""
