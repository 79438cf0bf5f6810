"""What stands in a page's text for bytes that could not be read."""

# A noncharacter, which no real text holds. A value that has it must not be written.
UNREADABLE = "\ufdd0"
