"""Google video sitemaps, and their indexes."""
