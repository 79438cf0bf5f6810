"""Loads the tables in mappings/, checks them against the model, and turns them into readers and writers."""
