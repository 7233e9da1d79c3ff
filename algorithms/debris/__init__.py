"""Debris-flow gullies: their indicators from a DEM, their grades, and screening schemes."""
