<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/">
  <channel>
    <title>Archive, 2011</title>
    <item>
      <title>Pancakes</title>
      <guid isPermaLink="false">11</guid>
      <media:content url="http://media.old.example/11.mp4" type="video/mp4"/>
      <media:thumbnail url="http://media.old.example/11.jpg"/>
    </item>
    <item>
      <title>Lentil soup</title>
      <guid isPermaLink="false">12</guid>
      <media:content url="http://media.old.example/12.mp4" type="video/mp4"/>
    </item>
  </channel>
</rss>
