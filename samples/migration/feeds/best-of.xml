<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/">
  <channel>
    <title>Best of the archive</title>
    <item>
      <title>Pancakes</title>
      <guid isPermaLink="false">11</guid>
      <media:content url="http://media.old.example/11.mp4" type="video/mp4" duration="184"/>
      <media:thumbnail url="http://media.old.example/11.jpg"/>
    </item>
    <item>
      <title>Pickled herring</title>
      <guid isPermaLink="false">13</guid>
      <media:content url="http://media.old.example/13.mp4" type="video/mp4"/>
      <media:thumbnail url="http://media.old.example/13.jpg"/>
    </item>
  </channel>
</rss>
