"""Results to HTML and charts."""
