<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
        xmlns:video="http://www.google.com/schemas/sitemap-video/1.1">
  <url>
    <loc>https://www.example.com/videos/sourdough/</loc>
    <video:video>
      <video:thumbnail_loc>https://cdn.example.com/101/cover.jpg</video:thumbnail_loc>
      <video:title>Sourdough from scratch</video:title>
      <video:description>Flour, water &amp; patience: a first loaf, step by step.</video:description>
      <video:content_loc>https://cdn.example.com/101/1080.mp4</video:content_loc>
      <video:duration>754</video:duration>
      <video:rating>4.6</video:rating>
      <video:view_count>18250</video:view_count>
      <video:publication_date>2025-03-25T09:30:00+01:00</video:publication_date>
      <video:tag>bread</video:tag>
      <video:tag>baking</video:tag>
      <video:family_friendly>yes</video:family_friendly>
    </video:video>
  </url>
  <url>
    <loc>https://www.example.com/videos/creme-brulee/</loc>
    <video:video>
      <video:thumbnail_loc>https://cdn.example.com/102/cover.jpg</video:thumbnail_loc>
      <video:title>Crème brûlée, live</video:title>
      <video:description>Custard, sugar and a blowtorch, with questions from viewers.</video:description>
      <video:player_loc>https://www.example.com/embed/102?autoplay=0&amp;lang=fr</video:player_loc>
      <video:duration>1830</video:duration>
      <video:expiration_date>2099-12-31T23:59:00+01:00</video:expiration_date>
      <video:publication_date>2025-04-19T18:00:00+00:00</video:publication_date>
      <video:restriction relationship="allow">FR BE CH</video:restriction>
      <video:live>yes</video:live>
    </video:video>
  </url>
</urlset>
