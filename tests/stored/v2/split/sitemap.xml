<?xml version="1.0" encoding="UTF-8"?>
<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <sitemap><loc>https://kiln.example.com/sitemap-1-118272b7eb5f.xml</loc></sitemap>
  <sitemap><loc>https://kiln.example.com/sitemap-2-2db6a8a110c6.xml</loc></sitemap>
</sitemapindex>
