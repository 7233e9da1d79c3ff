"""The landslide tools."""
