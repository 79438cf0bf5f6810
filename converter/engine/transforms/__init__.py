"""The changes that options make to each video by itself."""
