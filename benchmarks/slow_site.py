"""A site on loopback whose every page takes 50 ms, for the crawl."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LATENCY = 0.05
PAGES = 1000


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        time.sleep(LATENCY)
        site = f"http://{self.headers['Host']}"
        if self.path == "/sitemap.xml":
            urls = "".join(f"<url><loc>{site}/watch/{n}</loc></url>" for n in range(PAGES))
            self._send(
                "application/xml", f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>'
            )
        elif self.path == "/robots.txt":
            self._send("text/plain", "User-agent: *\nAllow: /\n")
        else:
            video = {"@context": "https://schema.org", "@type": "VideoObject", "name": self.path}
            video |= {"thumbnailUrl": f"{self.path}.jpg", "contentUrl": f"{self.path}.mp4", "uploadDate": "2024-03-31"}
            script = f'<script type="application/ld+json">{json.dumps(video)}</script>'
            self._send("text/html", f"<!doctype html><html><head>{script}</head><body>{'<p>Text</p>' * 4000}")

    def _send(self, mime_type: str, text: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", mime_type)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def slow_site() -> Iterator[str]:
    """Yields the URL of its sitemap."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/sitemap.xml"
        server.shutdown()
