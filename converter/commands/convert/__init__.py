"""Converts videos from any inputs into outputs."""
