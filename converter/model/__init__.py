"""Defines the canonical model, and what the rest of the program knows about its fields."""
