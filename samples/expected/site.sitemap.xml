<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
        xmlns:video="http://www.google.com/schemas/sitemap-video/1.1">
  <url>
    <loc>https://www.example.com/videos/knife-skills/</loc>
    <video:video>
      <video:thumbnail_loc>https://www.example.com/videos/knife-skills/cover.jpg</video:thumbnail_loc>
      <video:title>Knife skills in an hour</video:title>
      <video:description>Dice, julienne and chiffonade, slowly and then at speed.</video:description>
      <video:player_loc>https://www.example.com/embed/401</video:player_loc>
      <video:duration>3725</video:duration>
      <video:publication_date>2025-09-14T17:00:00+02:00</video:publication_date>
    </video:video>
  </url>
  <url>
    <loc>https://www.example.com/videos/sourdough/</loc>
    <video:video>
      <video:thumbnail_loc>https://cdn.example.com/101/cover.jpg</video:thumbnail_loc>
      <video:title>Sourdough from scratch</video:title>
      <video:description>Flour, water &amp; patience: a first loaf, step by step.</video:description>
      <video:content_loc>https://cdn.example.com/101/1080.mp4</video:content_loc>
      <video:duration>754</video:duration>
      <video:publication_date>2025-03-25T09:30:00+01:00</video:publication_date>
    </video:video>
  </url>
</urlset>
