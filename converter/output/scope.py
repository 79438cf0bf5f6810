"""Which pages a sitemap may list: those in the folder that it is published in, and below."""

import re
from posixpath import normpath
from urllib.parse import urlsplit

_DEFAULT_PORTS = {"http": 80, "https": 443}


def _canonical(url: str) -> str:
    """Without what makes no difference: the host's case, a default port, dot segments and the query."""
    parts = urlsplit(url)
    port = "" if parts.port in (None, _DEFAULT_PORTS.get(parts.scheme)) else f":{parts.port}"
    path = re.sub("(?i)%2e", ".", parts.path)
    path = normpath("/" + path.lstrip("/")).rstrip("/") + "/" * (path.endswith(("/", "/.", "/..")) or not path)
    return f"{parts.scheme}://{parts.hostname}{port}{path}"


def scope_of(sitemap_url: str) -> str:
    return _canonical(sitemap_url).rpartition("/")[0] + "/"


def is_in_scope(page_url: str, scope: str) -> bool:
    if page_url.startswith(scope) and "/." not in page_url and "%2" not in page_url:
        return True
    return (_canonical(page_url) + "/").startswith(scope)
