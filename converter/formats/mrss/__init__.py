"""Media RSS, in RSS 2.0, RSS 1.0 or Atom."""
