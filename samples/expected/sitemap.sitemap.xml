<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
        xmlns:video="http://www.google.com/schemas/sitemap-video/1.1"
        xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"
        xmlns:news="http://www.google.com/schemas/sitemap-news/0.9"
        xmlns:xhtml="http://www.w3.org/1999/xhtml">
  <url>
    <loc>https://www.example.com/shows/market-day/</loc>
    <lastmod>2025-05-20</lastmod>
    <changefreq>weekly</changefreq>
    <priority>0.8</priority>
    <xhtml:link rel="alternate" hreflang="de" href="https://www.example.com/de/markttag/"/>
    <image:image>
      <image:loc>https://cdn.example.com/market/stalls.jpg</image:loc>
    </image:image>
    <video:video>
      <video:thumbnail_loc>https://cdn.example.com/201/cover.jpg</video:thumbnail_loc>
      <video:title>Market day: the fish stall</video:title>
      <video:description>How to tell a fresh mackerel from yesterday's.</video:description>
      <video:content_loc>https://cdn.example.com/201/full.mp4</video:content_loc>
      <video:player_loc allow_embed="no" autoplay="ap=1">https://www.example.com/embed/201</video:player_loc>
      <video:duration>1500</video:duration>
      <video:expiration_date>2099-05-18T00:00:00+02:00</video:expiration_date>
      <video:rating>4.2</video:rating>
      <video:content_segment_loc duration="700">https://cdn.example.com/201/part-1.mp4</video:content_segment_loc>
      <video:view_count>9041</video:view_count>
      <video:publication_date>2025-05-18T07:15:00+02:00</video:publication_date>
      <video:tag>fish</video:tag>
      <video:tag>markets</video:tag>
      <video:category>Shopping</video:category>
      <video:family_friendly>yes</video:family_friendly>
      <video:restriction relationship="deny">US CA</video:restriction>
      <video:gallery_loc title="All shows">https://www.example.com/shows/</video:gallery_loc>
      <video:price currency="EUR" type="rent" resolution="hd">1.99</video:price>
      <video:requires_subscription>yes</video:requires_subscription>
      <video:uploader info="https://www.example.com/about/">Harbour Kitchen</video:uploader>
      <video:tvshow>
        <video:show_title>Market day</video:show_title>
        <video:video_type>full</video:video_type>
        <video:episode_title>The fish stall</video:episode_title>
        <video:season_number>2</video:season_number>
        <video:episode_number>5</video:episode_number>
        <video:premier_date>2025-05-17</video:premier_date>
      </video:tvshow>
      <video:platform relationship="allow">web tv</video:platform>
      <video:live>no</video:live>
      <video:id type="tms:program">EP0000000201</video:id>
    </video:video>
    <video:video>
      <video:thumbnail_loc>https://cdn.example.com/202/cover.jpg</video:thumbnail_loc>
      <video:title>Market day: trailer</video:title>
      <video:description>The second season in a minute.</video:description>
      <video:player_loc>https://www.example.com/embed/202</video:player_loc>
    </video:video>
  </url>
  <url>
    <loc>https://www.example.com/news/second-season/</loc>
    <news:news>
      <news:publication>
        <news:name>Harbour Kitchen</news:name>
        <news:language>en</news:language>
      </news:publication>
      <news:publication_date>2025-05-14</news:publication_date>
      <news:title>A second season of Market day</news:title>
    </news:news>
  </url>
</urlset>
