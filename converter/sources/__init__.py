"""Turns what the user names as input into batches: files, folders, globs, URLs, indexes and crawls."""
