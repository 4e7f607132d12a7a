"""Neural networks on any Φ, trained by backpropagation."""
