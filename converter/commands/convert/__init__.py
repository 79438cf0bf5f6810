"""`convert`: videos from any inputs into outputs."""
