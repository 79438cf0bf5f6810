"""schema.org VideoObject: JSON-LD on its own, and the markup of web pages."""
