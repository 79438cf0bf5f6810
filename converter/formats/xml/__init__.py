"""What the XML formats share: cutting, mending, parsing, walking and writing."""
