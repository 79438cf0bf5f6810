<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
        xmlns:video="http://www.google.com/schemas/sitemap-video/1.1">
  <url>
    <loc>https://www.example.com/specials/night-boats/</loc>
    <video:video>
      <video:thumbnail_loc>https://cdn.example.com/301/cover.jpg</video:thumbnail_loc>
      <video:title>The night boats</video:title>
      <video:description>A night at sea with the boats that supply the kitchen.</video:description>
      <video:content_loc>https://cdn.example.com/301/full.mp4</video:content_loc>
      <video:player_loc allow_embed="no">https://www.example.com/embed/301</video:player_loc>
      <video:duration>2710</video:duration>
      <video:expiration_date>2099-07-01T00:00:00+02:00</video:expiration_date>
      <video:rating>4.0</video:rating>
      <video:view_count>5120</video:view_count>
      <video:publication_date>2025-06-23T05:00:00+02:00</video:publication_date>
      <video:tag>boats</video:tag>
      <video:tag>documentary</video:tag>
      <video:category>At sea</video:category>
      <video:family_friendly>yes</video:family_friendly>
      <video:restriction relationship="deny">NO IS</video:restriction>
      <video:price currency="GBP" type="rent">2.50</video:price>
      <video:uploader>Harbour Kitchen</video:uploader>
    </video:video>
  </url>
</urlset>
