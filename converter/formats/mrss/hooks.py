"""The functions that mappings/mrss.toml names."""

import re
from datetime import datetime
from typing import Any

from ...codecs import CODECS
from ...codecs.choices import choice
from ...codecs.codec import Spot, read_or_note
from ...codecs.dates import write_w3c
from ...codecs.numbers import write_number
from ...codecs.urls import WEB_SCHEMES
from ...findings.notes import Notes
from ...model import ContentRating, Location, Video
from ...tables.draft import unmapped
from ...tables.statements import Values, restate, state_limit
from ...tables.tree import Hook, Node
from ..xml.restriction import read_restriction
from ..xml.syntax import element
from ..xml.walk import text_and_attributes

ITEM_DEPTH = 3
# A rating without a scheme is taken as urn:simple, so one of unknown origin needs a scheme that says so.
_UNKNOWN_SCHEME = "https://schema.org/contentRating"
_SIMPLE = choice({"nonadult": True, "adult": False}, {"non-adult": True})
_SHARING = choice({"allow": True, "deny": False})
_AUDIENCE = Spot("family_friendly", "media:rating")
_PERMALINK = Spot("page_url", "guid/@isPermaLink")


def _state(values: Values, field: str, value: Any, path: str, notes: Notes) -> None:
    if value is None:
        return
    if field in values:
        restate(values, field, value, field, path, notes)
    else:
        values[field] = value


def _read_guid(node: Node, guid: Any, values: Values, notes: Notes) -> None:
    text, claim = text_and_attributes(guid, ("isPermaLink",), notes)
    _state(values, "id", text.strip() or None, "guid", notes)
    is_permalink = read_or_note(CODECS["boolean"].read, claim, _PERMALINK, notes) if claim else None
    if is_permalink is not False and text.lstrip().startswith(WEB_SCHEMES):
        values["_permalink"] = text


def _write_guid(video: Video, out: list[str], notes: Notes) -> None:
    is_permalink = "true" if video.id == video.page_url else "false"
    out.append(element("guid", ITEM_DEPTH, video.id, isPermaLink=is_permalink))


def _write_enclosure(video: Video, out: list[str], notes: Notes) -> None:
    # RSS demands a type and an http URL; a length of 0 means that it is unknown.
    if video.mime_type and (video.content_url or "").startswith("http"):
        length = str(video.file_size or 0)
        out.append(element("enclosure", ITEM_DEPTH, url=video.content_url, length=length, type=video.mime_type))


def _read_restriction(node: Node, restriction: Any, values: Values, notes: Notes) -> None:
    text, relationship, kind = text_and_attributes(restriction, ("relationship", "type"), notes)
    kind = kind.strip().lower()
    if kind == "sharing":
        allowed = read_or_note(_SHARING.read, relationship, Spot("allow_embed", node.path), notes)
        _state(values, "allow_embed", bool(allowed) != (text.strip().lower() == "none"), node.path, notes)
    elif kind in ("country", "uri", ""):
        if not kind and text.strip().lower() not in ("all", "none"):
            notes.add("value-respelled", "allowed_countries", "a restriction with a type", text, node.path)
        subject = "distributors" if kind == "uri" or (not kind and ":" in text) else "countries"
        read_restriction(subject, relationship, text, node.path, values, notes)
    else:
        # There is no telling whom it bars.
        notes.add("value-invalid", "allowed_countries", "expected country, uri or sharing", kind, f"{node.path}/@type")
        state_limit(values, "countries", True, (), notes)


def _write_restrictions(video: Video, out: list[str], notes: Notes) -> None:
    for kind, subject in (("country", "countries"), ("uri", "distributors")):
        allowed, denied = getattr(video, f"allowed_{subject}"), getattr(video, f"denied_{subject}")
        if allowed is not None or denied:
            text = " ".join(denied if allowed is None else allowed) or "none"
            text = text.lower() if kind == "country" else text
            relationship = "deny" if allowed is None else "allow"
            out.append(element("media:restriction", ITEM_DEPTH, text, relationship=relationship, type=kind))
    if video.allow_embed is not None:
        relationship = "allow" if video.allow_embed else "deny"
        out.append(element("media:restriction", ITEM_DEPTH, relationship=relationship, type="sharing"))


_BOUNDS = {"start": Spot("available_from", "dcterms:valid"), "end": Spot("expires", "dcterms:valid")}


def _read_period(node: Node, period: Any, values: Values, notes: Notes) -> None:
    """A DCMI Period: start=...; end=...; scheme=W3C-DTF."""
    (text,) = text_and_attributes(period, (), notes)
    parts = text.split(";")
    if len(parts) != text.count("="):
        parts = re.split(r";|\s(?=\w+ ?=)", text)
    for part in parts:
        name, equals, raw = part.partition("=")
        name = name.strip().lower()
        if equals and (spot := _BOUNDS.get(name)):
            _state(values, spot.field, read_or_note(CODECS["w3c_date"].read, raw, spot, notes), node.path, notes)
        elif name and not equals:
            notes.add("value-invalid", "expires", "expected start=DATE; end=DATE", part, node.path)
        elif name and (name, raw.strip().upper()) != ("scheme", "W3C-DTF"):
            unmapped(f"{node.path} {name}=", raw, notes)


def _write_period(video: Video, out: list[str], notes: Notes) -> None:
    bounds = [
        f"{name}={write_w3c(moment, spot, notes)}; "
        for name, spot in _BOUNDS.items()
        if (moment := getattr(video, spot.field))
    ]
    out.append(element("dcterms:valid", ITEM_DEPTH, "".join(bounds) + "scheme=W3C-DTF"))


def move_date_without_zone(video: Video, notes: Notes) -> None:
    """pubDate would force a time and a zone on it. dcterms:valid can say a plain date."""
    published = video.published
    if published and not video.available_from and not notes.options.timezone:
        if not isinstance(published, datetime):
            video.available_from, video.published = published, None
        elif not published.tzinfo:
            notes.add("time-without-zone", "published", None, published)
            video.available_from, video.published = published.date(), None


def _read_live(node: Node, kind: Any, values: Values, notes: Notes) -> None:
    (text,) = text_and_attributes(kind, (), notes)
    if text.strip().lower() == "live-video":
        values["live"] = True
    else:
        unmapped(node.path, text, notes)


def _write_live(video: Video, out: list[str], notes: Notes) -> None:
    if video.live:
        out.append(element("dcterms:type", ITEM_DEPTH, "live-video"))
    else:
        notes.dropped("live", "Media RSS cannot say that a video is not live", False)


def _read_audience(node: Node, rating: Any, values: Values, notes: Notes) -> None:
    text, scheme = text_and_attributes(rating, ("scheme",), notes)
    text, scheme = text.strip(), scheme.strip()
    if not text:
        notes.add("value-empty", "content_ratings", None, None, node.path)
    elif scheme.lower() == "urn:simple" or (not scheme and text.lower().endswith("adult")):
        friendly = read_or_note(_SIMPLE.read, text, _AUDIENCE, notes)
        _state(values, "family_friendly", friendly, node.path, notes)
    else:
        if not scheme:
            notes.add("value-respelled", "content_ratings", "adult or nonadult, or with its scheme", text, node.path)
        known = scheme if scheme and scheme != _UNKNOWN_SCHEME else None
        values.setdefault("content_ratings", []).append(ContentRating(text, known))


def _write_audience(video: Video, out: list[str], notes: Notes) -> None:
    if video.family_friendly is not None:
        word = "nonadult" if video.family_friendly else "adult"
        out.append(element("media:rating", ITEM_DEPTH, word, scheme="urn:simple"))
    for rating in video.content_ratings:
        if rating.value and rating.scheme != "urn:simple":
            out.append(element("media:rating", ITEM_DEPTH, rating.value, scheme=rating.scheme or _UNKNOWN_SCHEME))
        else:
            notes.dropped("content_ratings", "it needs a value, in a scheme other than urn:simple", rating)


def _write_embed(video: Video, out: list[str], notes: Notes) -> None:
    """media:player is what Google documents. media:embed is added only to hold parameters."""
    if not video.player_url:
        notes.dropped("player_params", "they need a player", video.player_params)
        return
    sizes = {name: str(size) for name in ("width", "height") if (size := getattr(video, f"player_{name}")) is not None}
    out.append(element("media:embed", ITEM_DEPTH, url=video.player_url, **sizes).replace("/>\n", ">\n"))
    out += (element("media:param", ITEM_DEPTH + 1, param.value, name=param.name) for param in video.player_params)
    out.append("  " * ITEM_DEPTH + "</media:embed>\n")


def _read_position(node: Node, position: Any, values: Values, notes: Notes) -> None:
    (text,) = text_and_attributes(position, (), notes)
    spot = Spot("locations", node.path)
    degrees = [read_or_note(CODECS["degrees"].read, word, spot, notes) for word in text.split()]
    if len(degrees) != 2:
        notes.add("value-invalid", spot.field, "expected a latitude and a longitude", text, spot.path)
    elif None not in degrees:
        _state(values, "latitude", degrees[0], node.path, notes)
        _state(values, "longitude", degrees[1], node.path, notes)


def _write_position(place: Location, out: list[str], notes: Notes) -> None:
    if place.latitude is not None and place.longitude is not None:
        text = f"{write_number(place.latitude)} {write_number(place.longitude)}"
        out.append(element("gml:pos", ITEM_DEPTH + 3, text))
    elif place.latitude is not None or place.longitude is not None:
        notes.dropped("locations", "a point needs both a latitude and a longitude", place)


def _read_next_page(node: Node, link: Any, values: Values, notes: Notes) -> None:
    values["_next"] = link.get("href", "").strip()


HOOKS = {
    "guid": Hook(_read_guid, _write_guid),
    "enclosure": Hook(write=_write_enclosure),
    "restriction": Hook(_read_restriction, _write_restrictions),
    "period": Hook(_read_period, _write_period),
    "live": Hook(_read_live, _write_live),
    "audience": Hook(_read_audience, _write_audience),
    "embed": Hook(write=_write_embed),
    "position": Hook(_read_position, _write_position),
    "next_page": Hook(read=_read_next_page),
}
