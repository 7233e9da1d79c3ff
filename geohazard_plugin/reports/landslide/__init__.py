"""The landslide report."""
