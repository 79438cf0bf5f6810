<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
        xmlns:video="http://www.google.com/schemas/sitemap-video/1.1">
  <url>
    <loc>https://old.example.com/watch?id=7&amp;copy=2</loc>
    <video:video>
      <video:thumbnail_loc>https://old.example.com/thumbs/7.jpg</video:thumbnail_loc>
      <video:title>Fish &amp; chips at the café</video:title>
      <video:description>Batter that stays crisp.</video:description>
      <video:content_loc>https://old.example.com/files/fish%20and%20chips.mp4</video:content_loc>
      <video:duration>1431</video:duration>
      <video:view_count>12045</video:view_count>
      <video:publication_date>2012-06-03T13:50:00-05:00</video:publication_date>
      <video:restriction relationship="deny">GB US</video:restriction>
      <video:requires_subscription>yes</video:requires_subscription>
    </video:video>
  </url>
  <url>
    <loc>https://old.example.com/watch?id=8</loc>
    <video:video>
      <video:thumbnail_loc>https://old.example.com/thumbs/8.jpg</video:thumbnail_loc>
      <video:title>Shucking oysters</video:title>
      <video:description>Shucking oysters</video:description>
      <video:player_loc>https://www.youtube.com/embed/aaaaaaaaaaa</video:player_loc>
    </video:video>
  </url>
</urlset>
