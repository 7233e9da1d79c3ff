"""Landslide susceptibility from clusters of similar ground. Start at `study` or `estimator`."""
