"""How models are reported. Nothing here sees a fit: only results, labels and plain arrays."""
