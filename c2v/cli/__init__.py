"""The command line. It starts without PyTorch, so that `c2v --help` is instant."""
