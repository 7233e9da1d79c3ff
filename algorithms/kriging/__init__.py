"""Gaussian-process interpolation: averaged Matérn kernels, with standard errors.

`estimator.Kriging` is the entry point.
"""
