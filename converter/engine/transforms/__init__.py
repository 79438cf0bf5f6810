"""The changes that options make to videos."""
