"""What makes c2v fast, and knows no linguistics: kernels, the optimiser, devices, processes."""
