"""Layers to arrays, and arrays to styled layers."""
