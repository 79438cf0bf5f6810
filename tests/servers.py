"""A real HTTP server on loopback, whose answers a test sets."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Site(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, address, tls=None):
        super().__init__((address, 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://{address}:{self.server_port}"
        # path -> a function that answers
        self.routes = {}
        # The path and headers of each request.
        self.requests = []
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def serve(self, path, body="", kind="text/html", status=200, **headers):
        self.routes[path] = lambda handler: handler.answer(body, kind, status, **headers)
        return self.url + path

    def route(self, path, answer):
        self.routes[path] = answer
        return self.url + path

    def asked(self, path):
        return [headers for asked, headers in self.requests if asked == path]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):
            super().handle()

    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        self.server.routes.get(self.path, lambda handler: handler.answer(status=404))(self)

    def answer(self, body="", kind="text/html", status=200, **headers):
        body = body.encode() if isinstance(body, str) else body
        self.begin(kind, status, Content_Length=len(body), **headers)
        self.wfile.write(body)

    def begin(self, kind, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": kind, **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()

    def log_message(self, *arguments):
        pass
