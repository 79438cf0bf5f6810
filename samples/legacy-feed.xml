
<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss" xmlns:acme="https://acme.example/ns">
  <channel>
    <title>Harbour Kitchen archive</title>
    <link>https://old.example.com/</link>
    <description>Clips from the first years</description>
    <item>
      <title>Fish & chips at the caf&eacute;</title>
      <link>https://old.example.com/watch?id=7&copy=2</link>
      <pubDate>June 3, 2012, 1:50 p.m. EST</pubDate>
      <description><![CDATA[<p>Batter that stays <b>crisp</b>.</p>]]></description>
      <enclosure url="https://old.example.com/files/fish and chips.mp4" type="video/mp4" length="0"/>
      <itunes:duration>23:51</itunes:duration>
      <media:thumbnail url="/thumbs/7.jpg"/>
      <media:restriction relationship="deny" type="country">UK, usa</media:restriction>
      <acme:views>12,045</acme:views>
      <acme:access tier="members"/>
    </item>
    <item>
      <title>Shucking oysters</title>
      <link>https://old.example.com/watch?id=8</link>
      <pubDate>03/12/2012</pubDate>
      <media:content url="https://www.youtube.com/v/aaaaaaaaaaa?version=3" type="application/x-shockwave-flash"/>
      <media:thumbnail url="https://old.example.com/thumbs/8.jpg"/>
    </item>
    <item>
      <title>Stock in ten minutes</title>
      <guid isPermaLink="false">9</guid>
      <media:content url="https://old.example.com/files/9.flv" duration="600.0"/>
      <media:thumbnail url="https://old.example.com/thumbs/9.jpg"/>
    </item>
    <item>
      <title>The kitchen in winter</title>
      <link>https://old.example.com/photos/10</link>
      <media:content url="https://old.example.com/photos/10.jpg" medium="image"/>
    </item>
  </channel>
</rss>
