"""Odd inputs, values, options and settings end in a report or a VidcrossError, and what is written is valid."""

import copy
import enum
import json
import random
import re
import shutil
import socket
import tomllib
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import msgspec
import pytest
import vidcross
from msgspec.structs import asdict
from support import FORMATS, FULL, ROOT, SAMPLES, needs_shared, save, video
from validity import assert_valid

pytestmark = needs_shared
COUNT = 400 if FULL else 25


class Text(str):
    pass


class Number(float):
    pass


class Level(enum.IntEnum):
    HIGH = 3


TEXTS = ["", " ", "\ud800", "a\udce9", "\0", "\n", "\uffff", "{", "{}", "{id}", "{published:%-9999999Y\0}", "[", "[["]
TEXTS += ["(", "*", "%", "=", ":", "@", "@a", "a:b", "a b", "a.b", "²", "İ", "0", "-1", "1e999", "nan", "9" * 5000]
TEXTS += ["0001-01-01", "0001-01-01T00:00:00", "0001-01-01T00:00:00+14:00", "9999-12-31", "9999-12-31T23:59:59-14:00"]
TEXTS += ["ftp://[", "title", "page", "page.lastmod", "channel.title", "renditions", "expires", "x" * 300]
DATA = [*TEXTS, True, 0, -1, 10**30, 0.5, float("inf"), float("nan"), [], [[]], [""], [0, 0], [[0, 0]], {}, {"": ""}]
DATA += [{"\ud800": "\ud800"}, [{}], ["\ud800"]]
VALUES = [
    *DATA,
    Text("https://example.com/a.mp4"),
    Text("DE"),
    (Text("a"),),
    Number(1.5),
    Level.HIGH,
    b"\xff",
    {1, "a"},
]
VALUES += [10**5000, Decimal("sNaN"), Decimal("1e9999"), timedelta.max, date.min, datetime.max, {1: 2}, 1j]
VALUES += [datetime.min.replace(tzinfo=timezone(timedelta(hours=23))), datetime.max.replace(tzinfo=UTC)]

OPTIONS = {
    "as_of": ["2024-05-01", "0001-01-01", "9999-12-31T23:59:59-14:00"],
    "timezone": ["Europe/Berlin", "America/Juneau", "-14:00", "+23:59"],
    "base_url": ["https://www.example.com/"],
    "sitemap_url": ["https://www.example.com/a.xml"],
    "date_order": ["dmy"],
    "encoding": ["utf-8", "utf-7", "unicode_escape", "idna", "hex"],
    "from_format": ["csv"],
    "exclude": ["draft*"],
    "default": ["title=A", "expires=2031-01-01", "channel.title=A", 'prices=[{"amount":1}]'],
    "set": ["title={id} {published:%Y}", "published=0001-01-01", "page.lastmod={modified}", "channel.link={page_url}"],
    "page_url": ["https://example.com/{slug}"],
    "rewrite": ["https://www.example.com/=https://new.example/", "page:https://example.com=https://new.example/a"],
    "where": ["published>2020-01-01", "published<now-99999w", "duration>=60", "title~a", "expires!=now+1d"],
    "sort": ["published:desc", "title"],
    "limit": [2],
    "max_shrink": [20],
    "jobs": [1],
    "accept": ["field-dropped:title"],
    "drop_expired": [True],
    "rejects": ["rejects.csv", "rejects.xlsx"],
    "report": ["report.json", "report.html", "report.csv", "report.jsonl"],
    "join": ["fixes.csv"],
    "mapping": ["acme.toml"],
    "profile": ["roku", "msn"],
}
PROFILE = (ROOT / "mappings" / "profiles" / "roku.toml").read_text(encoding="utf-8")


@pytest.fixture
def chance(request, folder, monkeypatch):
    """The test's own random numbers, in a folder of samples and without a network."""
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("a host was looked up"))
    shutil.copytree(SAMPLES, folder / "samples", ignore=shutil.ignore_patterns("expected"))
    shutil.copy(SAMPLES / "nightly" / "fixes.csv", folder / "samples")
    monkeypatch.chdir(folder / "samples")
    return random.Random(request.node.name)


def mutated(value, chance, odd):
    """A copy with one part replaced by an odd value, or with odd text put into it."""
    if isinstance(value, dict | list) and value and chance.random() < 0.9:
        value = copy.copy(value)
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if isinstance(value, dict) and chance.random() < 0.1:
            value[chance.choice(TEXTS)] = value[key]
        else:
            value[key] = mutated(value[key], chance, odd)
        return value
    if isinstance(value, str) and chance.random() < 0.5:
        words = re.split(r"(\W)", value)
        words[chance.randrange(0, len(words), 2)] = chance.choice(TEXTS)
        return "".join(words)
    return chance.choice(odd)


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_toml(key)} = {as_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    return str(value) if isinstance(value, float) else json.dumps(value)


def save_mutated_toml(text, chance, path):
    document = mutated(tomllib.loads(text), chance, DATA)
    pairs = document.items() if isinstance(document, dict) else ()
    return save(Path(path), "".join(f"{as_toml(key)} = {as_toml(value)}\n" for key, value in pairs))


def some_options(chance, names=tuple(OPTIONS)):
    return {name: chance.choice(OPTIONS[name]) for name in chance.sample(names, 2)}


def harmless_options(chance):
    return some_options(chance, ("as_of", "timezone", "base_url", "where", "sort", "set", "rejects", "report"))


def check(source, chance, to=None, **options):
    """Convert, and return whether there was an output."""
    to = to or chance.choice(FORMATS)
    output = Path("output")
    output.unlink(missing_ok=True)
    try:
        vidcross.convert(source, output, to, **options).summary()
    except vidcross.VidcrossError:
        return False
    assert_valid(output.read_text(encoding="utf-8-sig"), to)
    return True


@pytest.mark.parametrize("name", ["video.jsonld", "exports/youtube.json", "exports/brightcove.json"])
def test_json_values(name, chance):
    document = json.loads(Path(name).read_bytes())
    written = 0
    for _ in range(COUNT):
        source = save(Path("input.json"), json.dumps(mutated(mutated(document, chance, DATA), chance, DATA)))
        written += check(source, chance, **harmless_options(chance))
        with suppress(vidcross.VidcrossError):
            vidcross.validate(source).summary()
    assert written


def test_library_values(chance):
    rich = next(vidcross.read("all-media-elements.xml", report=vidcross.Report()))
    whole = msgspec.to_builtins(rich)
    written = 0
    for _ in range(3 * COUNT):
        values = asdict(video()) | {chance.choice(vidcross.Video.__struct_fields__): chance.choice(VALUES)}
        name = chance.choice([name for name, value in whole.items() if value])
        other = whole | {name: mutated(whole[name], chance, VALUES)}
        written += check([values, other], chance, **harmless_options(chance))
    assert written


def test_options(chance):
    written = 0
    for _ in range(4 * COUNT):
        options = some_options(chance)
        name = chance.choice(list(options))
        options[name] = mutated(options[name], chance, VALUES)
        written += check(chance.choice(["feed.xml", "videos.csv", "video.jsonld"]), chance, **options)
    assert written


def test_file_names(chance):
    for _ in range(COUNT):
        name = chance.choice(TEXTS)
        with suppress(OSError, ValueError):
            shutil.copy("site/videos/sourdough/index.html", f"site/{name}.html")
            shutil.copy("feed.xml", f"{name}.xml")
        check(chance.choice([f"{name}.xml", f"site/{name}.html"]), chance, **harmless_options(chance))
        for dest in (f"out{name}.xml", f"out{name}/"):
            with suppress(vidcross.VidcrossError):
                vidcross.convert(f"{name}.xml", dest, chance.choice(FORMATS), report="report.json").summary()


def test_job_files(chance):
    text = Path("nightly/job.toml").read_text(encoding="utf-8")
    for _ in range(COUNT):
        with suppress(vidcross.VidcrossError):
            vidcross.convert(config=save_mutated_toml(text, chance, "nightly/mutant.toml")).summary()


def test_profiles(chance):
    for _ in range(COUNT):
        check("all-media-elements.xml", chance, "mrss", profile=save_mutated_toml(PROFILE, chance, "mutant.toml"))


@pytest.mark.parametrize(("name", "source"), [("acme", "legacy-feed.xml"), ("exports/acme", "exports/acme.json")])
def test_mappings(name, source, chance):
    text = Path(f"{name}.toml").read_text(encoding="utf-8")
    for _ in range(COUNT):
        check(source, chance, mapping=save_mutated_toml(text, chance, "mutant.toml"))
