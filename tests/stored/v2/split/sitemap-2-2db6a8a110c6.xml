<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
        xmlns:video="http://www.google.com/schemas/sitemap-video/1.1">
  <url>
    <loc>https://kiln.example.com/v/2</loc>
    <video:video>
      <video:thumbnail_loc>https://cdn.example.com/2.jpg</video:thumbnail_loc>
      <video:title>Firing</video:title>
      <video:description>How to fire</video:description>
      <video:content_loc>https://cdn.example.com/2.mp4</video:content_loc>
      <video:family_friendly>no</video:family_friendly>
    </video:video>
  </url>
</urlset>
