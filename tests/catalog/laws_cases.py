"""Draws the inputs and options of a run, from a world that is small enough for statements to meet."""

from hypothesis import strategies as st
from laws_files import LASTMOD
from laws_model import EVERYWHERE, STATUSES, UNREADABLE, has_media

SITE = "https://www.example.com/"
PAGES = [f"{SITE}one/", f"{SITE}two/", f"{SITE}three/", f"{SITE}one"]
NEW_HOST, OLD_HOST = "https://cdn.example.com/", "https://old.example.com/"
YOUTUBE = "https://www.youtube.com/embed/"
THUMBNAIL = f"{NEW_HOST}first.jpg"
PAST, FUTURE = "2025-01-01T00:00:00+00:00", "2099-01-01T00:00:00+00:00"
# Each video, with the values that a statement may give it. Apple and Bread have the same id.
VIDEOS = [
    {"id": ["1"], "title": ["Apple"], "file": [f"{NEW_HOST}apple.mp4"] * 2 + [f"{OLD_HOST}apple.mp4"]},
    {"id": ["1"], "title": ["Bread"], "file": [f"{NEW_HOST}bread.mp4"]},
    {"id": ["3"], "title": ["Cheese", "Cheese", "Curd"], "file": [f"{NEW_HOST}cheese.mp4"]},
    {"id": ["dumplings04"], "title": ["Dumplings"], "player": [f"{YOUTUBE}dumplings04", f"{YOUTUBE}dumplings04?rel=0"]},
]
COUNTRIES = [frozenset({"US"}), frozenset({"US", "DE"}), EVERYWHERE - {"DE"}, EVERYWHERE - {"US"}, EVERYWHERE]
# None stands for silence.
DETAILS = {
    "page": [*PAGES, *PAGES[:2], None, None],
    "thumbnail": [THUMBNAIL, THUMBNAIL, f"{NEW_HOST}second.jpg", None],
    "duration": [None, 10, 20, 30],
    "uploader": [None, None, "Ann", "Bob"],
    "countries": [None] * 4 + [*COUNTRIES, UNREADABLE],
    "expires": [None] * 6 + [PAST, FUTURE],
    "paid": [None] * 6 + [True, False],
    "status": [None] * 12 + STATUSES,
    "private": [None] * 3 + [True, False],
}
# The fields that a format cannot state.
LACKS = {
    "csv": ["private"],
    "sitemap": ["private", "id", "status"],
    "mrss": ["private"],
    "json": [],
    "jsonld": ["private", "status"],
    "jsonl": ["private", "status"],
    "page": ["private", "status"],
    "youtube": ["page", "thumbnail", "expires", "paid", "status"],
    "rows": ["private"],
    "xlsx": ["private"],
}
OUTPUTS = ["sitemap", "csv", "mrss", "jsonld", "jsonl", "html", "jsonld pages", "html pages", "xlsx"]
# A statement is whole, or leaves out some of the fields that tell which video it is about.
OMISSIONS = [(), (), (), ("id",), ("id",), ("title",), ("file", "player"), ("file", "player", "title")]
OMISSIONS += [("file", "player", "id"), ("file", "player", "id", "title")]


def without(statement, names):
    return {name: value for name, value in statement.items() if name not in names and value is not None}


def one_of_each(choices):
    return st.fixed_dictionaries({name: st.sampled_from(values) for name, values in choices.items()})


VIDEO_CHOICES = [one_of_each(video | DETAILS) for video in VIDEOS]


@st.composite
def statements(draw, kind, videos, page):
    found = without(draw(VIDEO_CHOICES[draw(st.sampled_from(videos))]), LACKS[kind])
    if kind == "youtube":
        found |= {"player": YOUTUBE + found["id"], "private": found.get("private", False)}
        return without(found, ["countries"] if found.get("countries") in (EVERYWHERE, UNREADABLE) else [])
    if kind == "page":
        found["page"] = page
    else:
        partial = without(found, draw(st.sampled_from(OMISSIONS)))
        # A feed's item without media is a video only if it is a notice.
        is_video = kind != "mrss" or has_media([partial]) or partial.get("status") in ("blocked", "deleted")
        if is_video and (has_media([partial]) or "id" in partial or "page" in partial):
            found = partial
    if kind == "sitemap":
        found.setdefault("page", page)
        found |= draw(st.sampled_from([{"lastmod": LASTMOD}, {}]))
    if kind == "mrss" and not (found.get("paid") and has_media([found])):
        found.pop("paid", None)
    if kind == "mrss" and not has_media([found]):
        found.pop("duration", None)
    if kind in ("sitemap", "jsonld", "jsonl", "page") and found.get("countries") == EVERYWHERE:
        del found["countries"]
    return found


@st.composite
def sources(draw, videos, kinds):
    kind, page = draw(st.sampled_from(kinds)), draw(st.sampled_from(PAGES))
    if kind == "page":
        # The reader of pages takes one video that is marked up twice as one statement.
        chosen = draw(st.lists(st.sampled_from(videos), min_size=1, max_size=2, unique=True))
        return {"format": kind, "is_page": True, "statements": [draw(statements(kind, [n], page)) for n in chosen]}
    each = statements(kind, [3] if kind == "youtube" else videos, page)
    source = {"format": kind, "statements": draw(st.lists(each, min_size=1, max_size=2 if kind == "youtube" else 4))}
    if kind == "mrss":
        source["scope"] = draw(st.sampled_from(["kitchen", "garden"]))
    if kind == "youtube":
        source["scope"] = "youtube"
    if kind == "sitemap":
        source["pages"] = draw(st.lists(st.sampled_from([*PAGES[:2], f"{SITE}about/"]), max_size=1))
    return source


@st.composite
def inputs(draw, kinds=("json", "sitemap", *LACKS), least=1, most=3):
    videos = draw(st.sampled_from([[2], [3], [0], [0, 1], [2, 3], [0, 2, 3], [0, 1, 2, 3]]))
    return draw(st.lists(sources(videos, kinds), min_size=least, max_size=most))


@st.composite
def join_rows(draw):
    video = {"uploader": "Di"} | without(draw(st.one_of(VIDEO_CHOICES)), ["private", "page", "title", "countries"])
    omitted = draw(st.sampled_from([(), ("id",), ("file", "player")]))
    # The id of Apple and Bread names no video alone.
    return without(video, () if video["id"] == "1" and "file" in omitted else omitted)


OPTIONS = {
    "join": st.lists(join_rows(), min_size=1, max_size=3),
    "default": st.sampled_from([{"thumbnail": f"{NEW_HOST}default.jpg"}, {"expires": FUTURE}]),
    "set": st.sampled_from([{"uploader": "Cy"}, {"paid": True}, {"thumbnail": THUMBNAIL}]),
    "page_url": st.just(f"{SITE}made/{{id}}/"),
    "rewrite": st.just((OLD_HOST, NEW_HOST)),
    "hook": st.just(10),
    "where": st.just(20),
    "drop_expired": st.just(True),
    "sort": st.tuples(st.sampled_from(["duration", "title"]), st.booleans()),
    "limit": st.integers(1, 3),
}


@st.composite
def options(draw, but=()):
    names = draw(st.lists(st.sampled_from([name for name in OPTIONS if name not in but]), unique=True))
    return {name: draw(OPTIONS[name]) for name in names}
