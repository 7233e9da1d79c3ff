"""GPS heights to levelled heights: fitting the height anomaly, and applying it."""
