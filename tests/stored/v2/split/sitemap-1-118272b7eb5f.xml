<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
        xmlns:video="http://www.google.com/schemas/sitemap-video/1.1">
  <url>
    <loc>https://kiln.example.com/v/1</loc>
    <video:video>
      <video:thumbnail_loc>https://cdn.example.com/1.jpg</video:thumbnail_loc>
      <video:title>=Glazing, "slowly"</video:title>
      <video:description>How to glaze</video:description>
      <video:content_loc>https://cdn.example.com/1.mp4</video:content_loc>
      <video:duration>90</video:duration>
      <video:publication_date>2024-03-31T08:00:00+02:00</video:publication_date>
      <video:tag>clay</video:tag>
      <video:tag>glaze</video:tag>
      <video:restriction relationship="allow">US CA</video:restriction>
    </video:video>
  </url>
</urlset>
