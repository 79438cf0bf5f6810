<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0"
     xmlns:media="http://search.yahoo.com/mrss/"
     xmlns:dcterms="http://purl.org/dc/terms/"
     xmlns:atom="http://www.w3.org/2005/Atom"
     xmlns:georss="http://www.georss.org/georss"
     xmlns:gml="http://www.opengis.net/gml">
  <channel>
    <title>www.example.com</title>
    <link>https://www.example.com/</link>
    <description>Videos from www.example.com</description>
    <item>
      <title>Market day: the fish stall</title>
      <link>https://www.example.com/shows/market-day/</link>
      <description>How to tell a fresh mackerel from yesterday's.</description>
      <guid isPermaLink="false">af426e4256ff0a99643f7de1bb3f48ce</guid>
      <pubDate>Sun, 18 May 2025 07:15:00 +0200</pubDate>
      <enclosure url="https://cdn.example.com/201/full.mp4" length="0" type="video/mp4"/>
      <media:content url="https://cdn.example.com/201/full.mp4" type="video/mp4" duration="1500" medium="video">
        <media:player url="https://www.example.com/embed/201"/>
        <media:title type="plain">Market day: the fish stall</media:title>
        <media:description type="plain">How to tell a fresh mackerel from yesterday's.</media:description>
        <media:thumbnail url="https://cdn.example.com/201/cover.jpg"/>
        <media:price type="rent" price="1.99" currency="EUR"/>
        <media:price type="subscription"/>
      </media:content>
      <media:restriction relationship="deny" type="country">us ca</media:restriction>
      <media:restriction relationship="deny" type="sharing"/>
      <dcterms:valid>end=2099-05-18T00:00:00+02:00; scheme=W3C-DTF</dcterms:valid>
      <media:rating scheme="urn:simple">nonadult</media:rating>
      <media:keywords>fish, markets</media:keywords>
      <media:category>Shopping</media:category>
      <media:credit role="uploader" scheme="urn:yvs">Harbour Kitchen</media:credit>
      <media:community>
        <media:starRating average="4.2" min="0" max="5"/>
        <media:statistics views="9041"/>
      </media:community>
    </item>
    <item>
      <title>Market day: trailer</title>
      <link>https://www.example.com/shows/market-day/</link>
      <description>The second season in a minute.</description>
      <guid isPermaLink="false">56bee6e33c7d2837ebb983f561718129</guid>
      <media:content medium="video">
        <media:player url="https://www.example.com/embed/202"/>
        <media:title type="plain">Market day: trailer</media:title>
        <media:description type="plain">The second season in a minute.</media:description>
        <media:thumbnail url="https://cdn.example.com/202/cover.jpg"/>
      </media:content>
    </item>
  </channel>
</rss>
