<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/" xmlns:dcterms="http://purl.org/dc/terms/">
  <channel>
    <title>Harbour Kitchen</title>
    <link>https://www.example.com/</link>
    <description>Short lessons from a small kitchen</description>
    <item>
      <title>Sourdough from scratch</title>
      <link>https://www.example.com/videos/sourdough/</link>
      <guid isPermaLink="false">hk-101</guid>
      <pubDate>Tue, 25 Mar 2025 09:30:00 +0100</pubDate>
      <media:group>
        <media:content url="https://cdn.example.com/101/720.mp4" type="video/mp4" medium="video" duration="754" height="720"/>
        <media:content url="https://cdn.example.com/101/1080.mp4" type="video/mp4" medium="video" duration="754" height="1080"/>
      </media:group>
      <media:title>Sourdough from scratch</media:title>
      <media:description>Flour, water &amp; patience: a first loaf, step by step.</media:description>
      <media:thumbnail url="https://cdn.example.com/101/cover.jpg" width="1280" height="720"/>
      <media:keywords>bread, baking</media:keywords>
      <media:rating scheme="urn:simple">nonadult</media:rating>
      <media:community>
        <media:starRating average="4.6" count="212" min="0" max="5"/>
        <media:statistics views="18250"/>
      </media:community>
    </item>
    <item>
      <title>Crème brûlée, live</title>
      <link>https://www.example.com/videos/creme-brulee/</link>
      <guid isPermaLink="false">hk-102</guid>
      <pubDate>Sat, 19 Apr 2025 18:00:00 GMT</pubDate>
      <media:content medium="video" duration="1830">
        <media:player url="https://www.example.com/embed/102?autoplay=0&amp;lang=fr"/>
      </media:content>
      <media:title>Crème brûlée, live</media:title>
      <media:description>Custard, sugar and a blowtorch, with questions from viewers.</media:description>
      <media:thumbnail url="https://cdn.example.com/102/cover.jpg"/>
      <media:restriction relationship="allow" type="country">fr be ch</media:restriction>
      <media:rating scheme="urn:mpaa">pg</media:rating>
      <dcterms:valid>end=2099-12-31T23:59+01:00; scheme=W3C-DTF</dcterms:valid>
      <dcterms:type>live-video</dcterms:type>
    </item>
  </channel>
</rss>
