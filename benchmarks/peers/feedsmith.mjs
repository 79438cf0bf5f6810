// mRSS to a video sitemap with feedsmith and sitemap.js.
import { createWriteStream, readFileSync } from "node:fs";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { parseRssFeed } from "feedsmith";
import { SitemapStream } from "sitemap";

function entry(item) {
  const { media } = item;
  const [content] = media.contents;
  const limit = media.restrictions?.[0];
  const end = /end=([^;]+)/.exec([item.dcterms?.valid ?? item.dcterms?.valids].flat()[0] ?? "");
  const video = {
    thumbnail_loc: media.thumbnails[0].url,
    title: (media.title?.value ?? item.title).slice(0, 100),
    description: (media.description?.value ?? item.title).slice(0, 2048),
    content_loc: content.url,
    player_loc: media.player?.url,
    duration: content.duration,
    expiration_date: end && new Date(end[1]).toISOString(),
    publication_date: new Date(item.pubDate).toISOString(),
    tag: media.keywords?.slice(0, 32),
    family_friendly: media.ratings?.[0]?.value === "adult" ? "no" : "yes",
    restriction: limit?.value.toUpperCase(),
    "restriction:relationship": limit?.relationship,
  };
  return { url: item.link, video: [video] };
}

const feed = parseRssFeed(readFileSync(process.argv[2], "utf8"));
await pipeline(Readable.from(feed.items.map(entry)), new SitemapStream(), createWriteStream(process.argv[3]));
