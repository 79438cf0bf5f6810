<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/"><channel><title>Kiln</title>
<link>https://kiln.example.com/</link><description>Pottery</description>
<item><guid isPermaLink="false">007</guid><title>=Glazing, "slowly"</title><link>https://kiln.example.com/v/1</link>
<description>How to glaze</description><pubDate>Sun, 31 Mar 2024 08:00:00 +0200</pubDate>
<media:group><media:content url="https://cdn.example.com/1.mp4" duration="90" isDefault="true"/><media:content url="https://cdn.example.com/1.webm"/></media:group>
<media:thumbnail url="https://cdn.example.com/1.jpg"/><media:keywords>clay, glaze</media:keywords>
<media:restriction type="country" relationship="allow">us ca</media:restriction></item>
<item><guid isPermaLink="false">2</guid><title>Firing</title><link>https://kiln.example.com/v/2</link><description>How to fire</description>
<media:content url="https://cdn.example.com/2.mp4"/><media:thumbnail url="https://cdn.example.com/2.jpg"/><media:rating>adult</media:rating></item>
<item><guid isPermaLink="false">3</guid><title>Turning</title><link>https://kiln.example.com/v/3</link><description>How to turn</description>
<media:content url="https://cdn.example.com/3.mp4"/><media:restriction type="country" relationship="deny">de</media:restriction></item>
</channel></rss>
