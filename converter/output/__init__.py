"""Puts rendered videos into files: grouped, split, indexed, and never half written."""
