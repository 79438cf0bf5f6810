"""Writes the model's statements in each input format, and reads each output back, without vidcross."""

import csv
import json
import re
from xml.etree import ElementTree

import openpyxl
import polars
from laws_model import EVERYWHERE, UNREADABLE
from support import CORE, MRSS, VIDEO

COLUMNS = {
    "id": "id",
    "page": "page_url",
    "file": "content_url",
    "player": "player_url",
    "title": "title",
    "thumbnail": "thumbnail_url",
    "duration": "duration",
    "uploader": "uploader",
    "expires": "expires",
    "paid": "requires_subscription",
    "status": "status",
    "allow": "allowed_countries",
    "deny": "denied_countries",
}
PROPERTIES = {
    "id": "identifier",
    "page": "url",
    "file": "contentUrl",
    "player": "embedUrl",
    "title": "name",
    "thumbnail": "thumbnailUrl",
    "duration": "duration",
    "uploader": "author",
    "expires": "expires",
    "paid": "requiresSubscription",
    "status": "creativeWorkStatus",
    "allow": "regionsAllowed",
    "deny": "ineligibleRegion",
}
SITEMAP_TAGS = {
    "thumbnail": "thumbnail_loc",
    "title": "title",
    "file": "content_loc",
    "player": "player_loc",
    "duration": "duration",
    "expires": "expiration_date",
    "paid": "requires_subscription",
    "uploader": "uploader",
}
ENDINGS = {"sitemap": ".xml", "mrss": ".rss", "youtube": ".json", "page": ".html", "jsonld pages": "", "html pages": ""}
LASTMOD = "2024-05-06"
NAMESPACES = {"s": CORE, "v": VIDEO, "media": MRSS, "dcterms": "http://purl.org/dc/terms/"}


def spelled(statement):
    """The statement with an allow list or a deny list in place of its set of countries."""
    found = dict(statement)
    countries = found.pop("countries", None)
    if countries in (UNREADABLE, EVERYWHERE):
        found["allow"] = UNREADABLE if countries == UNREADABLE else "all"
    elif countries is not None and "elsewhere" in countries:
        found["deny"] = " ".join(sorted(EVERYWHERE - countries))
    elif countries is not None:
        found["allow"] = " ".join(sorted(countries)) or "none"
    if "paid" in found:
        found["paid"] = "yes" if found["paid"] else "no"
    return found


def understood(texts):
    """The statement that the texts of an output's record make."""
    found = {name: value for name, value in texts.items() if value not in (None, "")}
    allow, deny = found.pop("allow", None), found.pop("deny", None)
    if allow or deny:
        allowed = EVERYWHERE if allow in (None, "all") else EVERYWHERE & set(allow.upper().split())
        is_unreadable = UNREADABLE in f"{allow} {deny}"
        found["countries"] = UNREADABLE if is_unreadable else allowed - set((deny or "").upper().split())
    if "duration" in found:
        found["duration"] = int(str(found["duration"]).strip("PTS"))
    if "paid" in found:
        found["paid"] = found["paid"] in (True, "yes", "true")
    if "status" in found:
        found["status"] = found["status"].lower().replace("published", "active")
    return found


def renamed(statement, names):
    return {names[name]: value for name, value in spelled(statement).items() if name in names}


def filled(statement, templates):
    texts = spelled(statement)
    return "".join(template.format(texts[name]) for name, template in templates.items() if name in texts)


def sitemap_text(source):
    tags = {name: f"<video:{tag}>{{}}</video:{tag}>" for name, tag in SITEMAP_TAGS.items()}
    tags |= {way: f'<video:restriction relationship="{way}">{{}}</video:restriction>' for way in ("allow", "deny")}
    head = {"page": "<loc>{}</loc>", "lastmod": "<lastmod>{}</lastmod>"}
    urls = [f"{filled(each, head)}<video:video>{filled(each, tags)}</video:video>" for each in source["statements"]]
    urls += [filled({"page": page, "lastmod": LASTMOD}, head) for page in source.get("pages", [])]
    body = "".join(f"<url>{url}</url>\n" for url in urls)
    return f'<urlset xmlns="{CORE}" xmlns:video="{VIDEO}">\n{body}</urlset>\n'


def feed_text(source):
    tags = {
        "id": '<guid isPermaLink="false">{}</guid>',
        "page": "<link>{}</link>",
        "title": "<title>{}</title>",
        "thumbnail": '<media:thumbnail url="{}"/>',
        "uploader": '<media:credit role="uploader" scheme="urn:yvs">{}</media:credit>',
        "expires": "<dcterms:valid>end={}; scheme=W3C-DTF</dcterms:valid>",
        "paid": '<media:price type="subscription"/>',
        "status": '<media:status state="{}"/>',
        "allow": '<media:restriction relationship="allow" type="country">{}</media:restriction>',
        "deny": '<media:restriction relationship="deny" type="country">{}</media:restriction>',
    }
    items = ""
    for each in source["statements"]:
        attributes = filled(each, {"file": ' url="{}"', "duration": ' duration="{}"'})
        player = filled(each, {"player": '<media:player url="{}"/>'})
        content = f'<media:content medium="video"{attributes}>{player}</media:content>' if attributes or player else ""
        items += f"<item>{filled(each, tags)}{content}</item>\n"
    name = source["scope"]
    channel = f"<title>{name}</title><link>https://{name}.example/</link><description>About</description>"
    xmlns = f'xmlns:media="{MRSS}" xmlns:dcterms="{NAMESPACES["dcterms"]}"'
    return f'<rss version="2.0" {xmlns}><channel>{channel}\n{items}</channel></rss>\n'


def node(statement):
    found = {"@context": "https://schema.org", "@type": "VideoObject"} | renamed(statement, PROPERTIES)
    if "duration" in found:
        found["duration"] = f"PT{found['duration']}S"
    if "paid" in statement:
        found["requiresSubscription"] = statement["paid"]
    return found


def page_text(source):
    blocks = [f'<script type="application/ld+json">{json.dumps(node(each))}</script>' for each in source["statements"]]
    link = f'<link rel="canonical" href="{source["statements"][0]["page"]}">'
    return "\n".join(["<!doctype html><html><head>", link, *blocks, "</head><body></body></html>"])


def plain_object(statement):
    privacy = {"privacy": "private" if statement["private"] else "public"} if "private" in statement else {}
    return renamed(statement, COLUMNS) | privacy


def youtube_item(statement):
    texts = spelled(statement)
    details = {"duration": f"PT{texts['duration']}S"} if "duration" in texts else {}
    for way, key in (("allow", "allowed"), ("deny", "blocked")):
        if way in texts:
            details["regionRestriction"] = {key: texts[way].split()}
    return {
        "kind": "youtube#video",
        "id": texts["id"],
        "snippet": renamed(statement, {"title": "title", "uploader": "channelTitle"}),
        "contentDetails": details,
        "status": {"privacyStatus": "private" if texts["private"] else "public"},
    }


def write_table(path, rows):
    header = list(dict.fromkeys([*(name for row in rows for name in row), "page_url", "title"]))
    lines = [header, *([str(row.get(name, "")) for name in header] for row in rows)]
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for line in lines:
            book.active.append(line)
        book.save(path)
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(lines)
    return path


def read_table(path):
    if path.suffix == ".xlsx":
        header, *lines = openpyxl.load_workbook(path).active.iter_rows(values_only=True)
        return [{name: cell or "" for name, cell in zip(header, line, strict=True)} for line in lines]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def path_for(stem, kind):
    return stem.with_name(stem.name + ENDINGS.get(kind, f".{kind}"))


def write_input(stem, source):
    """Returns what vidcross takes as this source: a path, or a DataFrame."""
    kind, statements = source["format"], source["statements"]
    path = path_for(stem, kind)
    if kind == "rows":
        return polars.from_dicts([renamed(each, COLUMNS) for each in statements])
    if kind in ("csv", "xlsx"):
        return write_table(path, [renamed(each, COLUMNS) for each in statements])
    if kind == "jsonld":
        text = json.dumps([node(each) for each in statements], indent=1)
    elif kind == "jsonl":
        text = "".join(json.dumps(node(each)) + "\n" for each in statements)
    elif kind == "json":
        text = json.dumps({"videos": [plain_object(each) for each in statements]}, indent=1)
    elif kind == "youtube":
        text = json.dumps({"kind": "youtube#videoListResponse", "items": list(map(youtube_item, statements))}, indent=1)
    else:
        text = {"sitemap": sitemap_text, "mrss": feed_text, "page": page_text}[kind](source)
    path.write_text(text, "utf-8")
    return path


def lists_in(element, path):
    return {each.get("relationship"): each.text for each in element.iterfind(path, NAMESPACES)}


def read_sitemap(path):
    for url in ElementTree.parse(path).iterfind("s:url", NAMESPACES):
        for video in url.iterfind("v:video", NAMESPACES):
            texts = {name: video.findtext(f"v:{tag}", None, NAMESPACES) for name, tag in SITEMAP_TAGS.items()}
            yield texts | lists_in(video, "v:restriction") | {"page": url.findtext("s:loc", None, NAMESPACES)}


def lastmods(path):
    urls = ElementTree.parse(path).iterfind("s:url", NAMESPACES)
    return [(url.findtext("s:loc", None, NAMESPACES), url.findtext("s:lastmod", None, NAMESPACES)) for url in urls]


def read_feed(path):
    attributes = {
        "file": ("content", "url"),
        "duration": ("content", "duration"),
        "player": ("player", "url"),
        "thumbnail": ("thumbnail", "url"),
        "status": ("status", "state"),
    }
    for item in ElementTree.parse(path).iter("item"):
        # A guid that the feed had to make up, or the end of one, is no id.
        own_id = re.sub("#.*|[0-9a-f]{32}", "", item.findtext("guid", ""))
        texts = {"id": own_id, "page": item.findtext("link"), "title": item.findtext("title")}
        for name, (tag, attribute) in attributes.items():
            for element in item.iterfind(f".//media:{tag}", NAMESPACES):
                texts.setdefault(name, element.get(attribute))
        texts["uploader"] = item.findtext(".//media:credit", None, NAMESPACES)
        if item.find(".//media:price", NAMESPACES) is not None:
            texts["paid"] = True
        if end := re.search("end=([^;]+)", item.findtext("dcterms:valid", "", NAMESPACES)):
            texts["expires"] = end[1]
        yield texts | lists_in(item, ".//media:restriction")


def read_nodes(path):
    text = path.read_text("utf-8")
    if path.suffix == ".html":
        documents = re.findall(r"<script[^>]*>(.*?)</script>", text, re.DOTALL)
    else:
        documents = text.splitlines() if path.suffix == ".jsonl" else [text]
    for document in map(json.loads, documents):
        for each in document.get("@graph", [document]):
            texts = {name: each.get(key) for name, key in PROPERTIES.items()}
            texts |= {way: " ".join(texts[way] or []) for way in ("allow", "deny")}
            yield texts | {"uploader": each.get("author", {}).get("name")}


def read_output(path, kind):
    """The statements that an output makes, in its order."""
    if kind in ("csv", "xlsx"):
        columns = COLUMNS | {"lastmod": "page_details"}
        records = [{name: row.get(column) for name, column in columns.items()} for row in read_table(path)]
    elif kind == "inject":
        records = [each for file in sorted(path.rglob("*.html")) for each in read_nodes(file)]
    elif path.is_dir():
        names = json.loads((path / "index.json").read_bytes()).values()
        assert sorted(file.name for file in path.iterdir()) == sorted([*names, "index.json"])
        records = [each for name in names for each in read_nodes(path / name)]
    else:
        records = {"sitemap": read_sitemap, "mrss": read_feed}.get(kind, read_nodes)(path)
    return [understood(each) for each in records]
