"""Builds one video from what its content, group, item and channel each say. The nearest level wins."""

from operator import itemgetter

from ...codecs.codec import Spot, read_or_note
from ...codecs.urls import read_url
from ...findings.notes import Notes
from ...model import Price, Rendition, Video
from ...model.fields import COMPANIONS, LIMITS, is_limit
from ...normalize.locations import FILE_FIELDS, IS_PAGE, file_rank, same_place
from ...tables.draft import RANK, RANKED, build, use_ranked
from ...tables.statements import Values
from ...tables.thumbnails import place_thumbnails
from .grouping import Work, without_repeats

# Within an item these add up, where other lists are replaced by the nearest.
_ADDED = frozenset({"_thumbnails", "_players", "categories", "external_ids", RANKED})
_MARKS = (RANK, "_medium", "_default")
_MISPLACED = ("_groups", "_files", "_enclosures")
_NOT_IN_A_RENDITION = LIMITS | {"hashes"}
# Whatever else a rendition says is true of the whole video.
_OF_THE_FILE = _NOT_IN_A_RENDITION.union(FILE_FIELDS, _MARKS)


def assemble(work: Work, item: Values, channel: Values, notes: Notes) -> Video:
    files = work.files if len(work.files) < 2 else without_repeats(work.files, notes)
    main = min(files, key=_rank) if len(files) > 1 else files[0] if files else {}
    values = dict(main)
    for outer in (work.group, *item.get("_outer", ()), item):
        if outer:
            _inherit(values, outer, _ADDED, notes)
    others = [file for file in files if file is not main]
    if others:
        _take_from_renditions(values, others, notes)
    images = values.pop("_images", ())
    place_thumbnails(values, notes)
    _place_player(values, notes)
    if notes.judging:
        _check_own_text(values, channel, notes)
    if RANKED in values:
        values[RANKED] = list(values[RANKED])
        use_ranked(values, notes)
    if channel:
        _inherit(values, channel, frozenset(), notes)
        _place_inherited(values, notes)
    if images:
        _use_images(values, images, notes)
    if others:
        _add_renditions(values, others, notes)
    _finish(values, notes)
    return build(Video, values)


def _check_own_text(values: Values, channel: Values, notes: Notes) -> None:
    """Google asks for Media RSS's own elements, for which the item's only stand in."""
    for name in ("title", "description"):
        if name not in values and name not in channel:
            notes.add("missing-tag", name, f"media:{name}")


def _rank(file: Values) -> tuple[object, ...]:
    return file_rank(file, bool(file.get("_default")))


def _take_from_renditions(values: Values, files: list[Values], notes: Notes) -> None:
    lists: Values = {}
    for file in files:
        if not _OF_THE_FILE.issuperset(file):
            said = {name: file[name] for name in file if name not in _OF_THE_FILE}
            for name in _ADDED.intersection(said):
                lists.setdefault(name, []).extend(said.pop(name))
            _inherit(values, said, _ADDED, notes)
    _inherit(values, lists, _ADDED, notes)


def _inherit(values: Values, outer: Values, added: frozenset[str], notes: Notes) -> None:
    overlap = values.keys() & outer.keys()
    for name in COMPANIONS.keys() & outer.keys():
        if not values.keys().isdisjoint(COMPANIONS[name]):
            overlap.add(name)
    if not overlap:
        values.update(outer)
        return
    for name, value in outer.items():
        if name not in overlap:
            values[name] = value
        elif name in added:
            values[name] = [*values[name], *value] if name[0] == "_" else list(dict.fromkeys((*values[name], *value)))
        elif name == "content_ratings":
            schemes = {rating.scheme for rating in values[name]}
            values[name] = [*values[name], *(rating for rating in value if rating.scheme not in schemes)]
            kept = set(values[name])
            if overruled := [rating for rating in value if rating not in kept]:
                notes.shadowed(name, overruled)
        elif name not in _MARKS and value is not None and values.get(name) != value:
            notes.shadowed(name.lstrip("_"), value)


def _place_inherited(values: Values, notes: Notes) -> None:
    """A thumbnail or a player of the channel serves a video that has none."""
    for key, name in (("_thumbnails", "thumbnail_url"), ("_players", "player_url")):
        if key in values and name in values:
            notes.shadowed(name, values.pop(key))
    place_thumbnails(values, notes)
    _place_player(values, notes)


def _use_images(values: Values, images: list[Values], notes: Notes) -> None:
    if "thumbnail_url" not in values:
        values["thumbnail_url"] = images[0]["thumbnail_url"]
        notes.add("field-inferred", "thumbnail_url", "taken from an image in the same item", values["thumbnail_url"])
    for image in images:
        if image["thumbnail_url"] != values["thumbnail_url"]:
            notes.add("media-unused", None, "it is not a video", image["thumbnail_url"])


def _place_player(values: Values, notes: Notes) -> None:
    """media:embed before media:player, which is often just the page."""
    players: list[Values] | None = values.pop("_players", None)
    if not players:
        return
    if len(players) > 1:
        page = values.get("page_url", "")
        players = sorted(players, key=itemgetter(RANK))
        players.sort(key=lambda player: ("player_url" not in player, same_place(player.get("player_url", ""), page)))
    chosen = players[0]
    for player in players:
        url = player.get("player_url")
        if url is None:
            notes.add("media-unused", "player_url", "the player has no usable URL", player)
        elif player is chosen:
            values.update(player)
        elif url == chosen["player_url"]:
            _inherit(values, player, frozenset(), notes)
        elif same_place(url, values.get("page_url", "")):
            notes.add("location-corrected", "player_url", IS_PAGE, url)
        else:
            notes.shadowed("player_url", url)


def _add_renditions(values: Values, files: list[Values], notes: Notes) -> None:
    renditions = []
    for file in files:
        has_own_limit = False
        for name in sorted(_NOT_IN_A_RENDITION.intersection(file)):
            if file[name] != values.get(name):
                notes.shadowed(name, file[name])
                has_own_limit |= file[name] is not None and is_limit(name, file[name])
        if has_own_limit:
            notes.add("media-unused", "renditions", "it has a limit that the main file lacks", file.get("content_url"))
        elif "content_url" in file:
            renditions.append(Rendition(*map(file.get, FILE_FIELDS)))
    values["renditions"] = renditions
    if "duration" not in values:
        durations = (file["duration"] for file in files if "duration" in file and file.get("expression") != "sample")
        if (duration := next(durations, None)) is not None:
            notes.add("field-inferred", "duration", "taken from another file of the video", duration)
            values["duration"] = duration


def _finish(values: Values, notes: Notes) -> None:
    permalink = values.pop("_permalink", None)
    if permalink and "page_url" not in values:
        values["page_url"] = read_or_note(read_url, permalink, Spot("page_url", "guid"), notes)
    values.pop("_outer", None)
    for mark in _MARKS:
        values.pop(mark, None)
    for key in _MISPLACED:
        if key in values:
            notes.add("media-unused", None, "it is nested where Media RSS has no place for it", values.pop(key))
    if values.get("expression") == "nonstop" and "live" not in values:
        notes.add("field-inferred", "live", "taken from expression=nonstop")
        values["live"] = True
    if "prices" in values and any(price.kind == "subscription" for price in values["prices"]):
        notes.add("field-inferred", "requires_subscription", "taken from a price of type subscription")
        values.setdefault("requires_subscription", True)
        # A bare one says no more than the flag does.
        values["prices"] = [price for price in values["prices"] if price != Price(kind="subscription")]
