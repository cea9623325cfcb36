"""Prediction tasks on public event tables, and the peer's features. Both benchmarks use them."""
