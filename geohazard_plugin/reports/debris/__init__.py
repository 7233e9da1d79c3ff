"""The debris-flow report."""
