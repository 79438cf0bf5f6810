"""What the XML formats share: splitting, repairing, parsing, walking and writing."""
