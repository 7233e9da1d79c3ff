"""What can be derived from a DEM."""
