"""How well sasgrade grades. ``python -m benchmarks.quality`` runs it, and writes the figures into the docs."""
