"""HTTP, politely and within bounds. Nothing else in vidcross opens a connection."""

import threading
import time
from base64 import b64encode
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from email.utils import parsedate_to_datetime
from http.cookiejar import CookieJar, DefaultCookiePolicy
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple, TypeVar

import httpx
from protego import Protego

from .. import limits
from ..errors import FetchError, InputError
from ..version import VERSION
from .guard import addresses_for
from .streams import open_stream

T = TypeVar("T")
R = TypeVar("R")

AGENT = "vidcross"
USER_AGENT = f"{AGENT}/{VERSION} (video metadata converter)"
PER_HOST = 8
THREADS = 24
RETRIES = 2
REDIRECTS = 10
LONGEST_WAIT = 60.0
_RETRIED = (429, 500, 502, 503, 504)
_ROBOTS_BYTES = 512 * 1024


class Response(NamedTuple):
    url: str
    headers: httpx.Headers
    charset: str | None
    # As it was sent, so possibly gzipped: streams.py unpacks it within the limit.
    body: IO[bytes]

    @property
    def mime_type(self) -> str:
        return str(self.headers.get("content-type", "")).partition(";")[0].strip().lower()


class _Status(FetchError):
    def __init__(self, status: int) -> None:
        super().__init__(f"the server answered {status} {httpx.codes.get_reason_phrase(status)}".strip())
        self.status = status


class _Site:
    """One scheme, host and port."""

    def __init__(self, client: httpx.Client, addresses: list[str]) -> None:
        self.client = client
        self.addresses = addresses
        self.not_before = 0.0
        self.delay = 0.0
        self.robots: Protego | FetchError | None = None
        self.robots_lock = threading.Lock()


class Fetcher:
    def __init__(self, timeout: float, headers: Iterable[str], allowed_hosts: Iterable[str]) -> None:
        self._timeout = timeout
        pairs = (header.partition(":") for header in headers)
        self._headers = {name.strip(): value.strip() for name, _, value in pairs}
        self._named: dict[str, dict[str, str]] = {}
        self._secure_only: set[str] = set()
        self._sites: dict[tuple[str, str, int | None], _Site] = {}
        self._slots: dict[str, threading.Semaphore] = {}
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._pool = ThreadPoolExecutor(THREADS)
        self._tls = httpx.create_ssl_context()
        for host in allowed_hosts:
            self.name(
                host
                if "://" in host
                else f"http://[{host}]"
                if host.count(":") > 1 and "[" not in host
                else f"http://{host}"
            )

    def name(self, given: str) -> None:
        """Trust a host because the user named it. Only such hosts get --header and a URL's own login."""
        try:
            url = httpx.URL(given)
        except (httpx.InvalidURL, ValueError):
            return
        if url.scheme == "https" and url.host not in self._named:
            self._secure_only.add(url.host)
        elif url.scheme == "http":
            self._secure_only.discard(url.host)
        headers = self._named.setdefault(url.host, dict(self._headers))
        if url.userinfo:
            headers["Authorization"] = "Basic " + b64encode(f"{url.username}:{url.password}".encode()).decode()

    def close(self) -> None:
        self._closed.set()
        self._pool.shutdown(wait=False, cancel_futures=True)
        for site in list(self._sites.values()):
            site.client.close()

    def in_order(self, work: Callable[[T], R], items: Iterable[T], ahead: int = 4 * THREADS) -> Iterator[R]:
        running: deque[Future[R]] = deque()
        for item in items:
            running.append(self._pool.submit(work, item))
            if len(running) >= ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()

    def get(self, given: str, limit: int, *, partial: bool = False, crawling: bool = False) -> Response:
        """With `partial`, only the first `limit` bytes are wanted. Raises FetchError."""
        try:
            url = httpx.URL(given)
            for _ in range(REDIRECTS + 1):
                url = url.copy_with(username=None, password=None, fragment=None)
                if crawling and not self.allows(str(url), AGENT):
                    raise FetchError("robots.txt does not allow it")
                answer = self._with_retries(url, limit, partial, crawling)
                if isinstance(answer, Response):
                    return answer
                url = url.join(answer)
        except (httpx.InvalidURL, ValueError):
            raise FetchError("its URL, or one that it redirects to, is malformed") from None
        raise FetchError(f"it redirects more than {REDIRECTS} times")

    def allows(self, given: str, agent: str) -> bool:
        """By RFC 9309: with no robots.txt all is allowed, and with an unreachable one nothing is."""
        url = httpx.URL(given)
        site = self._site(url)
        with site.robots_lock:
            if site.robots is None:
                site.robots = self._read_robots(str(url.join("/robots.txt")))
                if isinstance(site.robots, Protego):
                    site.delay = min(site.robots.crawl_delay(AGENT) or 0, LONGEST_WAIT)
        if isinstance(site.robots, FetchError):
            raise FetchError(f"its site's robots.txt could not be read, as {site.robots}")
        return bool(site.robots.can_fetch(given, agent))

    def _read_robots(self, url: str) -> Protego | FetchError:
        try:
            with self.get(url, _ROBOTS_BYTES, partial=True).body as body:
                return Protego.parse(open_stream(body, None).read(_ROBOTS_BYTES).decode("utf-8-sig", "replace"))
        except _Status as error:
            return Protego.parse("") if error.status < 500 and error.status != 429 else error
        except InputError as error:
            return FetchError(str(error))

    def _site(self, url: httpx.URL) -> _Site:
        if url.scheme not in ("http", "https") or not url.host:
            raise FetchError("only http and https URLs are fetched")
        key = (url.scheme, url.host, url.port)
        if key not in self._sites:
            addresses = addresses_for(url.raw_host.decode(), url.host in self._named)
            with self._lock:
                if key not in self._sites:
                    # A client for each site, so that a connection verified for one name never serves another.
                    no_cookies = CookieJar(DefaultCookiePolicy(allowed_domains=[]))
                    client = httpx.Client(verify=self._tls, timeout=self._timeout, trust_env=False, cookies=no_cookies)
                    self._slots.setdefault(url.host, threading.Semaphore(PER_HOST))
                    self._sites[key] = _Site(client, addresses)
        return self._sites[key]

    def _with_retries(self, url: httpx.URL, limit: int, partial: bool, crawling: bool) -> Response | str:
        site = self._site(url)
        attempt = 0
        while True:
            with self._slots[url.host]:
                self._wait_turn(site, site.delay if crawling else 0)
                try:
                    return self._request(url, site, limit, partial)
                except _Status as error:
                    if error.status not in _RETRIED or attempt == RETRIES:
                        raise
                except httpx.TimeoutException:
                    raise FetchError(f"it did not answer within {self._timeout:g} s (--timeout)") from None
                except httpx.HTTPError as error:
                    if attempt == RETRIES:
                        # Only a failure to connect is quoted: other messages can repeat the request's headers.
                        why = error if isinstance(error, httpx.ConnectError) else type(error).__name__
                        raise FetchError(f"the connection failed ({why})") from None
            self._closed.wait(0.25 * 2**attempt)
            attempt += 1

    def _wait_turn(self, site: _Site, delay: float) -> None:
        with self._lock:
            start = max(time.monotonic(), site.not_before)
            site.not_before = start + delay
        if self._closed.wait(max(0, start - time.monotonic())):
            raise FetchError("the run was stopped")

    def _request(self, url: httpx.URL, site: _Site, limit: int, partial: bool) -> Response | str:
        """The response, or where it redirects to."""
        headers = httpx.Headers({"Host": url.netloc.decode(), "User-Agent": USER_AGENT, "Accept-Encoding": "gzip"})
        if url.scheme == "https" or url.host not in self._secure_only:
            headers.update(self._named.get(url.host, {}))
        if partial and url.path != "/robots.txt":
            headers["Range"] = f"bytes=0-{limit - 1}"
        answer = self._connect(url, site, headers)
        try:
            if answer.has_redirect_location:
                return str(answer.headers["location"])
            if not answer.is_success:
                self._honour_retry_after(answer, site)
                raise _Status(answer.status_code)
            return Response(str(url), answer.headers, answer.charset_encoding, self._body_of(answer, limit, partial))
        finally:
            answer.close()

    def _connect(self, url: httpx.URL, site: _Site, headers: httpx.Headers) -> httpx.Response:
        extensions = {"sni_hostname": url.raw_host.decode()}
        *others, last = site.addresses
        for address in (*others, last):
            request = site.client.build_request(
                "GET", url.copy_with(host=address), headers=headers, extensions=extensions
            )
            try:
                return site.client.send(request, stream=True)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                if address == last:
                    raise
                site.addresses = [*(other for other in site.addresses if other != address), address]
        raise FetchError("its host has no address")

    def _honour_retry_after(self, answer: httpx.Response, site: _Site) -> None:
        given = answer.headers.get("retry-after", "").strip()
        try:
            wait = float(given) if given.isdigit() else parsedate_to_datetime(given).timestamp() - time.time()
        except (ValueError, OverflowError):
            return
        if wait > LONGEST_WAIT:
            raise FetchError(f"the server answered {answer.status_code}, and asks to wait over {LONGEST_WAIT:g} s")
        site.not_before = max(site.not_before, time.monotonic() + wait)

    def _body_of(self, answer: httpx.Response, limit: int, partial: bool) -> IO[bytes]:
        body = SpooledTemporaryFile(limits.MIB)  # noqa: SIM115
        started = time.monotonic()
        try:
            for chunk in answer.iter_raw():
                body.write(chunk)
                if body.tell() >= limit and partial:
                    break
                if body.tell() > limit:
                    raise FetchError(f"the reply is larger than the limit of {limit // limits.MIB} MiB")
                # A reply earns time as it arrives, so that a large one may finish and a trickle may not.
                if time.monotonic() - started > self._timeout + body.tell() / 50_000 or self._closed.is_set():
                    raise FetchError("the reply comes too slowly, or never ends (--timeout)")
        except BaseException:
            body.close()
            raise
        body.seek(0)
        return body
