"""Reads a URL: makes it absolute, and encodes it exactly once."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

import re
from urllib.parse import quote, urljoin, urlsplit

from ..errors import UsageError
from ..findings.codes import Code
from ..findings.notes import Notes
from ..findings.reasons import Reason
from ..findings.redact import MASK
from ..urls import WEB_SCHEMES
from .codec import NO_CHARACTER, Codec, FieldRef, Unreadable

# Letters and digits are spelled out, which is faster than \w.
_CHARACTERS = r"[-0-9A-Za-z_.~!$'()*+,;=:@/?]*+"
_ESCAPED_AMPERSAND = "amp;|#0*38;"
_ENCODED = rf"{_CHARACTERS}(?>(?:%[0-9A-Fa-f]{{2}}|&(?!{_ESCAPED_AMPERSAND})){_CHARACTERS})*+"
# A template that puts a site's address before a full URL gives a host that ends in "https".
_HOST_NAME = r"\w[-0-9A-Za-z_]*+(?>\.\w[-0-9A-Za-z_]*+)*+(?<![-\d])(?<!http)(?<!https)"
_is_clean = re.compile(rf"https?://{_HOST_NAME}(?::\d{{1,4}})?(?:[/?]{_ENCODED})?(?:#{_ENCODED})?", re.ASCII).fullmatch

# Not for Google, but a feed may list them, and they survive a trip to a feed.
_STREAM_SCHEMES = r"(?i)(?:rtmp[a-z]*|rtsps?|mms[a-z]?|srt|udp|rtp)://|magnet:"
SEEK_PLACEHOLDER = "{seek_to_second_number}"


def read_url(raw: str, ref: FieldRef, notes: Notes) -> str | None:
    if _is_clean(raw):
        return raw
    text = raw.strip()
    if not text or _is_clean(text):
        return text or None
    if MASK in text or "^@" in text:
        raise Unreadable("it repeats a secret of the input's URL. If that is public, convert a saved copy")
    try:
        # Browsers drop tabs and line breaks too; the spaces around a break are indentation.
        joined = "".join(line.strip() for line in re.split(r"[\t\r\n]", text))
        joined = re.sub(f"&(?:{_ESCAPED_AMPERSAND})+", "&", joined)
        absolute = _absolute(joined, ref, notes)
        url = encode(absolute)
    except Unreadable:
        raise
    except ValueError:
        raise Unreadable("it is not a well-formed URL") from None
    if " " in joined:
        notes.add(Code.VALUE_RESPELLED, ref.field, "a URL with %20 for each space", text, ref.path, Reason.SPACE_IN_URL)
    elif url != absolute or joined != text:
        notes.add(Code.VALUE_RESPELLED, ref.field, "a URL that is escaped once", text, ref.path, Reason.URL)
    return url


def _absolute(text: str, ref: FieldRef, notes: Notes) -> str:
    if text.lower().startswith(WEB_SCHEMES):
        return text
    if re.match(r"[A-Za-z][A-Za-z0-9+.-]*:", text):
        raise Unreadable("only http, https and ftp URLs can be used")
    if re.match(r"(?i)www\.[\w-]+\.|https?//", text):
        raise Unreadable("the URL does not begin with http:// or https://")
    if re.fullmatch(r"(?i)null|undefined|none|false|n/a|#|.*\{\{.*", text):
        raise Unreadable("it is a placeholder, not a URL")
    context, element = notes.context, notes.element
    # An XML element knows the xml:base that is in force for it.
    base = urljoin(context.base_url or "", "" if element is None else element.base or "")
    if base.startswith(WEB_SCHEMES):
        notes.add(Code.VALUE_RESPELLED, ref.field, "an absolute URL", text, ref.path, Reason.URL)
        return urljoin(base, text)
    site = ((context.site and context.site()) or "").strip()
    if text.startswith("/") and site.startswith(WEB_SCHEMES):
        notes.add(Code.URL_RESOLVED, ref.field, "the page's or feed's own link", text, ref.path)
        return urljoin(site, text)
    if text.startswith("//"):
        notes.add(Code.URL_RESOLVED, ref.field, "https:, because the source names no scheme", text, ref.path)
        return "https:" + text
    raise Unreadable("the URL is relative. Pass --base-url to say what it is relative to", Reason.RELATIVE_URL)


def encode(url: str) -> str:
    """Percent-encode what RFC 3986 does not allow, leaving what is already encoded."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    if ":" in host:
        host = f"[{host}]"
    elif not host.isascii():
        import idna

        host = idna.encode(host, uts46=True).decode()
    if f"{parts.scheme}://" not in WEB_SCHEMES or NO_CHARACTER in url:
        raise ValueError(url)
    if not _is_host(host):
        raise Unreadable("its host name is not valid")
    user, at, _ = parts.netloc.rpartition("@")
    port = "" if parts.port is None else f":{parts.port}"
    rest, mark, fragment = url[len(parts.scheme) + 3 + len(parts.netloc) :].partition("#")
    user = _quote(user).replace("@", "%40")
    return f"{parts.scheme}://{user}{at}{host}{port}{_quote(rest)}{mark}{_quote(fragment)}"


def _is_host(host: str) -> bool:
    if re.fullmatch(r"[\d.]+", host):
        return bool(re.fullmatch(r"(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)(?:\.|\Z)){4}", host))
    # A name on a local network may end in a digit.
    return bool(re.fullmatch(rf"{_HOST_NAME}\.?|\w[-\w]*\d|[-\w.]+\.xn--[-\w]+|\[[0-9a-f:.]+\]", host, re.ASCII))


def _quote(text: str) -> str:
    return re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", quote(text, safe="%!$&'()*+,;=:@/?"))


def read_uri(raw: str, ref: FieldRef, notes: Notes) -> str | None:
    if _is_clean(raw):
        return raw
    if MASK not in raw and NO_CHARACTER not in raw and re.match(_STREAM_SCHEMES, text := raw.strip()):
        if (uri := _quote(text)) != text:
            notes.add(Code.VALUE_RESPELLED, ref.field, "a URL that is escaped once", text, ref.path, Reason.URL)
        return uri
    return read_url(raw, ref, notes)


def read_template(raw: str, ref: FieldRef, notes: Notes) -> str | None:
    if raw.strip() and SEEK_PLACEHOLDER not in raw:
        raise Unreadable(f"the URL lacks {SEEK_PLACEHOLDER}")
    stand_in = SEEK_PLACEHOLDER.replace("{", "~").replace("}", "~")
    url = read_url(raw.replace(SEEK_PLACEHOLDER, stand_in), ref, notes)
    return url and url.replace(stand_in, SEEK_PLACEHOLDER)


def absolute_url(option: str, url: str | None) -> str | None:
    """The value of an option. Raises UsageError."""
    try:
        if url is None or url.lower().startswith(("http://", "https://")):
            return url and read_url(url, FieldRef(option), Notes())
    except Unreadable:
        pass
    raise UsageError(f"{option} must be a URL that begins with http:// or https://")


URL_READERS = {"url": read_url, "uri": read_uri, "template": read_template}
CODECS = {name: Codec(read) for name, read in URL_READERS.items()}
