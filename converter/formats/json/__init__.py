"""What the JSON formats share: splitting, repairing and decoding."""
