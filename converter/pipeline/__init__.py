"""The three jobs, convert, validate and diff, and what they share."""
