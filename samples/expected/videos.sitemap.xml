<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
        xmlns:video="http://www.google.com/schemas/sitemap-video/1.1">
  <url>
    <loc>https://www.example.com/videos/gnocchi/</loc>
    <video:video>
      <video:thumbnail_loc>https://cdn.example.com/501.jpg</video:thumbnail_loc>
      <video:title>Gnocchi</video:title>
      <video:description>Light, not gluey</video:description>
      <video:content_loc>https://cdn.example.com/501.mp4</video:content_loc>
      <video:duration>412</video:duration>
      <video:view_count>1204</video:view_count>
      <video:publication_date>2025-10-21</video:publication_date>
      <video:tag>pasta</video:tag>
      <video:tag>potatoes</video:tag>
    </video:video>
  </url>
  <url>
    <loc>https://www.example.com/videos/rosti/</loc>
    <video:video>
      <video:thumbnail_loc>https://cdn.example.com/502.jpg</video:thumbnail_loc>
      <video:title>Rösti</video:title>
      <video:description>One pan and one flip</video:description>
      <video:content_loc>https://cdn.example.com/502.mp4</video:content_loc>
      <video:duration>305</video:duration>
      <video:view_count>87</video:view_count>
      <video:publication_date>2025-10-28</video:publication_date>
      <video:tag>potatoes</video:tag>
    </video:video>
  </url>
</urlset>
