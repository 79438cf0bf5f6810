"""Web pages: their markup, and what else they say about their videos."""
