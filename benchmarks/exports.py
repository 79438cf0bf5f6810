"""The benchmark's videos as each platform's JSON, with about the fields that its feed has."""

import json
from collections.abc import Callable, Iterable

from inputs import moment, words

Record = dict[str, object]


def _file(n: int) -> str:
    return f"https://cdn.example.com/v/{n}.mp4"


def _image(n: int) -> str:
    return f"https://img.example.com/t/{n}.jpg"


def plain(n: int) -> Record:
    texts = {"id": n, "title": words(5), "description": words(22), "tags": words(4).split()}
    return texts | {
        "content_url": _file(n),
        "thumbnail_url": _image(n),
        "duration": 90,
        "published": moment(n).isoformat(),
    }


def yt_dlp(n: int) -> Record:
    texts = {"id": str(n), "title": words(5), "description": words(22), "tags": words(4).split()}
    texts["availability"] = "public"
    file = {"url": _file(n), "ext": "mp4", "protocol": "https", "width": 1280, "height": 720}
    source = {"extractor": "generic", "webpage_url": f"https://www.example.com/watch/{n}", "formats": [file]}
    return texts | source | {"thumbnail": _image(n), "duration": 90, "timestamp": int(moment(n).timestamp())}


def youtube(n: int) -> Record:
    thumbnails = {"high": {"url": _image(n), "width": 480, "height": 360}}
    snippet = {"title": words(5), "description": words(22), "tags": words(4).split(), "thumbnails": thumbnails}
    return {
        "kind": "youtube#video",
        "id": f"v{n:010}",
        "snippet": snippet | {"publishedAt": moment(n).isoformat()},
        "contentDetails": {"duration": "PT1M30S", "regionRestriction": {"allowed": ["US", "CA", "GB"]}},
        "status": {"privacyStatus": "public"},
    }


def vimeo(n: int) -> Record:
    texts = {"name": words(5), "description": words(22), "tags": [{"name": word} for word in words(4).split()]}
    places = {"uri": f"/videos/{n + 10**6}", "link": f"https://vimeo.com/{n + 10**6}", "privacy": {"view": "anybody"}}
    pictures = {"sizes": [{"link": _image(n), "width": 640, "height": 360}]}
    return texts | places | {"pictures": pictures, "duration": 90, "release_time": moment(n).isoformat()}


def brightcove(n: int) -> Record:
    texts = {"id": str(n), "account_id": "1", "name": words(5), "description": words(22), "tags": words(4).split()}
    texts["state"] = "ACTIVE"
    sources = [{"src": _file(n), "container": "MP4", "width": 1280, "height": 720}]
    return texts | {"sources": sources, "poster": _image(n), "duration": 90_000, "published_at": moment(n).isoformat()}


def jw_player(n: int) -> Record:
    texts = {"mediaid": f"{n:08}", "title": words(5), "description": words(22), "tags": words(4).replace(" ", ",")}
    sources = [{"file": _file(n), "type": "video/mp4", "width": 1280, "height": 720}]
    return texts | {"sources": sources, "image": _image(n), "duration": 90, "pubdate": int(moment(n).timestamp())}


def _lines(record: Callable[[int], Record]) -> Callable[[Iterable[int]], str]:
    return lambda numbers: "".join(json.dumps(record(n)) + "\n" for n in numbers)


def _listed(record: Callable[[int], Record], key: str, **head: object) -> Callable[[Iterable[int]], str]:
    return lambda numbers: json.dumps({**head, key: list(map(record, numbers))})


EXPORTS = {
    "plain JSON": _lines(plain),
    "yt-dlp": _lines(yt_dlp),
    "YouTube API": _listed(youtube, "items", kind="youtube#videoListResponse"),
    "Vimeo": _listed(vimeo, "data", total=0, per_page=100, paging={}),
    "Brightcove": _listed(brightcove, "videos", count=0),
    "JW Player": _listed(jw_player, "playlist", kind="MANUAL", feed_instance_id="1"),
}
