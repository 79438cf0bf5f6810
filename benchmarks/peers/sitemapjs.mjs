// Sitemap to sitemap with sitemap.js streams.
import { createReadStream, createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { SitemapStream, XMLToSitemapItemStream } from "sitemap";

await pipeline(
  createReadStream(process.argv[2]),
  new XMLToSitemapItemStream(),
  new SitemapStream(),
  createWriteStream(process.argv[3]),
);
