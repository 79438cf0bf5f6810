<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0"
     xmlns:media="http://search.yahoo.com/mrss/"
     xmlns:dcterms="http://purl.org/dc/terms/"
     xmlns:atom="http://www.w3.org/2005/Atom"
     xmlns:georss="http://www.georss.org/georss"
     xmlns:gml="http://www.opengis.net/gml">
  <channel>
    <title>Harbour Kitchen specials</title>
    <link>https://www.example.com/specials/</link>
    <description>Longer films</description>
    <language>en</language>
    <ttl>60</ttl>
    <item>
      <title>The night boats</title>
      <link>https://www.example.com/specials/night-boats/</link>
      <description>A night at sea with the boats that supply the kitchen.</description>
      <guid isPermaLink="false">hk-301</guid>
      <pubDate>Mon, 23 Jun 2025 05:00:00 +0200</pubDate>
      <enclosure url="https://cdn.example.com/301/full.mp4" length="734003200" type="video/mp4"/>
      <media:group>
        <media:content url="https://cdn.example.com/301/full.mp4" type="video/mp4" expression="full" fileSize="734003200" duration="2710" bitrate="4500" width="1920" height="1080" framerate="25" samplingrate="44.1" channels="2" lang="en" medium="video" isDefault="true">
          <media:player url="https://www.example.com/embed/301" width="640" height="360"/>
          <media:title type="plain">The night boats</media:title>
          <media:description type="plain">A night at sea with the boats that supply the kitchen.</media:description>
          <media:thumbnail url="https://cdn.example.com/301/cover.jpg" width="1280" height="720"/>
          <media:thumbnail url="https://cdn.example.com/301/dawn.jpg" time="0:41:05"/>
          <media:hash algo="md5">0f1e2d3c4b5a69788796a5b4c3d2e1f0</media:hash>
        </media:content>
        <media:content url="https://cdn.example.com/301/taste.webm" type="video/webm" expression="sample" duration="45" medium="video"/>
        <media:price type="rent" price="2.50" currency="GBP" info="https://www.example.com/rent/"/>
      </media:group>
      <media:restriction relationship="deny" type="country">no is</media:restriction>
      <media:restriction relationship="allow" type="uri">https://partner.example.org/</media:restriction>
      <media:restriction relationship="deny" type="sharing"/>
      <dcterms:valid>start=2025-07-01T00:00:00+02:00; end=2099-07-01T00:00:00+02:00; scheme=W3C-DTF</dcterms:valid>
      <media:rating scheme="urn:simple">nonadult</media:rating>
      <media:rating scheme="urn:v-chip">tv-pg</media:rating>
      <media:keywords>boats, documentary</media:keywords>
      <media:category scheme="https://www.example.com/topics" label="At sea">food/sourcing/sea</media:category>
      <media:credit role="uploader" scheme="urn:yvs">Harbour Kitchen</media:credit>
      <media:credit role="producer" scheme="urn:ebu">Example Films</media:credit>
      <media:community>
        <media:starRating average="8" count="64" min="1" max="10"/>
        <media:statistics views="5120" favorites="330"/>
        <media:tags>sea: 5, night: 2</media:tags>
      </media:community>
      <media:embed url="https://www.example.com/embed/301" width="640" height="360">
        <media:param name="allowFullScreen">true</media:param>
      </media:embed>
      <media:status state="active" reason="Rights cleared"/>
      <media:copyright url="https://www.example.com/terms/">2025 Harbour Kitchen</media:copyright>
      <media:license href="https://www.example.com/licence/" type="text/html">Harbour licence</media:license>
      <media:rights status="official"/>
      <media:text type="plain" lang="en" start="0:00:04" end="0:00:09">The boats leave at ten.</media:text>
      <media:subTitle href="https://cdn.example.com/301/de.vtt" type="text/vtt" lang="de"/>
      <media:peerLink href="https://cdn.example.com/301/full.torrent" type="application/x-bittorrent"/>
      <media:location description="The outer harbour" start="0:00:01" end="0:03:00">
        <georss:where>
          <gml:Point>
            <gml:pos>54.18 7.89</gml:pos>
          </gml:Point>
        </georss:where>
      </media:location>
      <media:scenes>
        <media:scene>
          <sceneTitle>Casting off</sceneTitle>
          <sceneDescription>The crew loads ice.</sceneDescription>
          <sceneStartTime>0:00:15</sceneStartTime>
          <sceneEndTime>0:03:00</sceneEndTime>
        </media:scene>
      </media:scenes>
      <media:comments>
        <media:comment>More of these, please.</media:comment>
      </media:comments>
      <media:responses>
        <media:response>https://blog.example.org/night-boats-review</media:response>
      </media:responses>
      <media:backLinks>
        <media:backLink>https://blog.example.org/best-of-june</media:backLink>
      </media:backLinks>
    </item>
  </channel>
</rss>
