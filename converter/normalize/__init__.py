"""Makes a video consistent, whichever format it came from."""
