"""Builds one video from what its content, group, item and channel each say. The nearest level wins."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from functools import partial
from typing import cast

from ...codecs.codec import FieldRef, read_or_note
from ...codecs.urls import read_url
from ...findings.codes import Code
from ...findings.notes import Notes
from ...findings.reasons import Reason
from ...model.fields import COMPANIONS, stated
from ...model.restrictions import RESTRICTIONS, is_restriction
from ...model.video import ContentRating, Price, Rendition, Thumbnail, Video
from ...normalize.file_types import VIDEO_ENDINGS
from ...normalize.locations import FILE_FIELDS, note_correction
from ...normalize.platforms import platforms_of
from ...normalize.thumbnails import thumbnail_rank
from ...normalize.url_kinds import file_rank
from ...tables.draft import Draft, R, build
from ...urls import extension_of, same_page
from .credits import as_stated
from .grouping import Group, Item, without_repeats

# Within an item these add up, where other lists are replaced by the nearest.
_ADDED = frozenset({"categories", "external_ids"})
_WITH_COMPANIONS = frozenset(COMPANIONS)
_NOT_IN_A_RENDITION = RESTRICTIONS | {"hashes"}
# Whatever else a rendition says is true of the whole video.
_OF_THE_FILE = _NOT_IN_A_RENDITION.union(FILE_FIELDS)


def assemble(group: Group, item: Item, channel: Draft, notes: Notes) -> Video:
    """No draft is changed, since the videos of an item share its own."""
    files = group.files if len(group.files) < 2 else without_repeats(group.files, notes)
    main = min(files, key=partial(_rank, notes=notes)) if len(files) > 1 else files[0] if files else Draft()
    video = Draft(main.values.copy())
    _add_parts(video, main)
    for outer in (group.shared, *item.outer, item.draft):
        if outer is not None:
            _inherit(video, _with_blocks(video, outer) if outer.blocks else outer.values, _ADDED, notes)
            _add_parts(video, outer)
    others = [file for file in files if file is not main] if len(files) > 1 else []
    if others:
        _take_from_renditions(video, others, notes)
    if video.thumbnails:
        video.place_thumbnails(video.thumbnails, notes)
    if video.players:
        _place_player(video.players, video, notes)
    video.use_ranked(notes)
    if channel.values or channel.thumbnails or channel.players:
        _inherit_channel(video, channel, notes)
    if item.images:
        use_images(video, item.images, notes)
    if others:
        _add_renditions(video, others, notes)
    if item.draft.permalink and "page_url" not in video.values:
        video.values["page_url"] = read_or_note(read_url, item.draft.permalink, FieldRef("page_url", "guid"), notes)
    if item.draft.self_link:
        _use_self_link(video, item.draft.self_link, notes)
    for file in files:
        for part in file.groups + file.enclosures:
            notes.add(Code.MEDIA_UNUSED, None, "it is nested where Media RSS has no place for it", part.values)
    return _finished(build(Video, video.values), notes)


def _rendition(file: Draft) -> Rendition:
    return build(Rendition, {name: file.values[name] for name in file.values.keys() & FILE_FIELDS})


def _rank(file: Draft, notes: Notes) -> tuple[float, ...]:
    return file_rank(_rendition(file), bool(file.is_default), platforms_of(notes.context))


def _add_parts(video: Draft, outer: Draft) -> None:
    video.ranked += outer.ranked
    video.thumbnails += outer.thumbnails
    video.players += outer.players


def _take_from_renditions(video: Draft, files: list[Draft], notes: Notes) -> None:
    lists = Draft()
    for file in files:
        _add_parts(video, file)
        if not _OF_THE_FILE.issuperset(file.values):
            for name in _ADDED.intersection(file.values):
                lists.list_of(name).extend(file.list_of(name))
            said = {name: value for name, value in file.values.items() if not (name in _OF_THE_FILE or name in _ADDED)}
            _inherit(video, said, _ADDED, notes)
    _inherit(video, lists.values, _ADDED, notes)


def _inherit(video: Draft, outer: dict[str, object], added: frozenset[str], notes: Notes) -> None:
    values = video.values
    if _WITH_COMPANIONS.isdisjoint(values) and outer.keys().isdisjoint(values):
        values.update(outer)
        return
    overlap = values.keys() & outer.keys()
    for name in COMPANIONS.keys() & outer.keys():
        if not values.keys().isdisjoint(COMPANIONS[name]):
            overlap.add(name)
    for name, value in outer.items():
        if name not in overlap:
            values[name] = value
        elif name in added and isinstance(value, list):
            values[name] = list(dict.fromkeys((*video.list_of(name), *value)))
        elif name == "content_ratings" and isinstance(value, list):
            values[name] = _ratings_by_scheme(cast("list[ContentRating]", values[name]), value, notes)
        elif value is not None and values.get(name) != value:
            notes.shadowed(name, value)


def _with_blocks(video: Draft, outer: Draft) -> dict[str, object]:
    """Where a podcast's block is involved, the distributors of both levels count. Returns the other values."""
    video.blocks, values = True, outer.values.copy()
    for name in ("allowed_distributors", "denied_distributors"):
        near, far = video.values.get(name), values.pop(name, None)
        if isinstance(near, tuple) and isinstance(far, tuple):
            both = (entry for entry in near if entry in far) if name.startswith("allowed") else (*near, *far)
            video.values[name] = tuple(dict.fromkeys(both))
        elif far is not None:
            video.values[name] = far
    return values


def _ratings_by_scheme(near: list[ContentRating], far: list[ContentRating], notes: Notes) -> list[ContentRating]:
    schemes = {rating.scheme for rating in near}
    ratings = [*near, *(rating for rating in far if rating.scheme not in schemes)]
    kept = set(ratings)
    if overruled := [rating for rating in far if rating not in kept]:
        notes.shadowed("content_ratings", overruled)
    return ratings


def _inherit_channel(video: Draft, channel: Draft, notes: Notes) -> None:
    """A thumbnail or a player of the channel serves a video that has none, or only a poorer thumbnail."""
    blocks = video.blocks or channel.blocks
    _inherit(video, _with_blocks(video, channel) if blocks else channel.values, frozenset(), notes)
    if channel.thumbnails:
        use_channel_thumbnails(video, channel.thumbnails, notes)
    if channel.players and "player_url" in video.values:
        notes.shadowed("player_url", [part.values for part in channel.players])
    elif channel.players:
        _place_player(channel.players, video, notes)


def _use_self_link(video: Draft, link: str, notes: Notes) -> None:
    if "page_url" not in video.values:
        notes.add(Code.FIELD_INFERRED, "page_url", "taken from the entry's self link, as it has no other", link)
        video.values["page_url"] = read_or_note(read_url, link, FieldRef("page_url", "atom:link/@href"), notes)
    elif link != video.values["page_url"]:
        notes.shadowed("page_url", link)


def _place_player(players: list[Draft], video: Draft, notes: Notes) -> None:
    """media:embed before media:player, which is often just the page."""
    if len(players) == 1 and "player_url" in players[0].values:
        video.values.update(players[0].values)
        return
    page = video.text("page_url")
    players = sorted(players, key=lambda each: (not (url := each.text("player_url")), same_page(url, page), each.rank))
    chosen = players[0]
    for player in players:
        url = player.text("player_url")
        if not url:
            notes.add(Code.MEDIA_UNUSED, "player_url", "the player has no usable URL", player.values)
        elif player is chosen:
            video.values.update(player.values)
        elif url == chosen.text("player_url"):
            _inherit(video, player.values, frozenset(), notes)
        elif same_page(url, page):
            note_correction("player_url", Reason.IS_PAGE, url, notes)
        else:
            notes.shadowed("player_url", url)


def _add_renditions(video: Draft, files: list[Draft], notes: Notes) -> None:
    values = video.values
    renditions = video.list_of("renditions")
    for file in files:
        has_own_restriction = False
        for name in sorted(_NOT_IN_A_RENDITION.intersection(file.values)):
            if (value := file.values[name]) != values.get(name):
                notes.shadowed(name, value)
                has_own_restriction |= value is not None and is_restriction(name, value)
        if has_own_restriction:
            notes.add(
                Code.MEDIA_UNUSED, "renditions", "it has a limit that the main file lacks", file.text("content_url")
            )
        elif "content_url" in file.values:
            renditions.append(_rendition(file))
    if "duration" not in values:
        durations = (file.values.get("duration") for file in files if file.text("expression") != "sample")
        if (duration := next((each for each in durations if each is not None), None)) is not None:
            notes.add(Code.FIELD_INFERRED, "duration", "taken from another file of the video", duration)
            values["duration"] = duration


def _without_echoes(records: tuple[R, ...], parts: tuple[str, ...]) -> tuple[R, ...]:
    """A feed may name one thing in Media RSS and again in a vendor's tag, which can say more of it."""
    if len(records) < 2:
        return records
    kept: list[R] = []
    places: dict[object, int] = {}
    for record in records:
        place = places.setdefault(tuple([getattr(record, part) for part in parts]), len(kept))
        if place == len(kept):
            kept.append(record)
        elif stated(kept[place]).items() <= stated(record).items():
            kept[place] = record
        elif not stated(record).items() <= stated(kept[place]).items():
            kept.append(record)
    return tuple(kept)


def _finished(video: Video, notes: Notes) -> Video:
    if video.credits:
        video.credits = _without_echoes(tuple(map(as_stated, video.credits)), ("name", "role"))
    if len(video.captions) > 1:
        video.captions = _without_echoes(video.captions, ("url",))
    if len(video.categories) > 1 or len(video.locations) > 1:
        video.categories, video.locations = (
            tuple(dict.fromkeys(video.categories)),
            tuple(dict.fromkeys(video.locations)),
        )
    if video.expression == "nonstop" and video.live is None:
        notes.add(Code.FIELD_INFERRED, "live", "taken from expression=nonstop")
        video.live = True
    if video.prices and any(price.kind == "subscription" for price in video.prices):
        notes.add(Code.FIELD_INFERRED, "requires_subscription", "taken from a price of type subscription")
        if video.requires_subscription is None:
            video.requires_subscription = True
        # A bare one says no more than the flag does.
        video.prices = tuple(price for price in video.prices if price != Price(kind="subscription"))
    return video


# Poorer than any thumbnail.
_NO_IMAGE = 99


def use_channel_thumbnails(video: Draft, parts: list[Draft], notes: Notes) -> None:
    if "thumbnail_url" not in video.values or min(map(_thumbnail_rank, parts)) < _best_thumbnail_rank(video):
        _put_first(parts, video, notes)
    else:
        notes.shadowed("thumbnail_url", [part.values for part in parts])


def use_images(video: Draft, images: list[Draft], notes: Notes) -> None:
    """An image of the item stands in where the video has no thumbnail that is as good."""
    best = min(images, key=_image_rank)
    if _image_rank(best) < _best_thumbnail_rank(video):
        notes.add(
            Code.FIELD_INFERRED, "thumbnail_url", "taken from an image in the same item", best.text("content_url")
        )
        size = {f"thumbnail_{name}": best.values[name] for name in ("width", "height") if name in best.values}
        _put_first([Draft({"thumbnail_url": best.text("content_url"), **size})], video, notes)
    for image in images:
        if (url := image.text("content_url")) != video.values["thumbnail_url"]:
            notes.add(Code.MEDIA_UNUSED, None, "it is not a video", url)


def _image_rank(image: Draft, url: str = "content_url", prefix: str = "") -> int:
    width, height = (cast("int | None", image.values.get(prefix + name)) for name in ("width", "height"))
    return thumbnail_rank(image.text(url), width, height) if image.text(url) else _NO_IMAGE


def _thumbnail_rank(thumbnail: Draft) -> int:
    if extension_of(thumbnail.text("thumbnail_url")) in VIDEO_ENDINGS:
        return _NO_IMAGE
    return _image_rank(thumbnail, "thumbnail_url", "thumbnail_")


def _thumbnails_of(video: Draft) -> list[Draft]:
    first = {name: video.values[name] for name in Thumbnail.__struct_fields__ if name in video.values}
    extras = cast("list[Thumbnail]", video.values.get("extra_thumbnails", ()))
    return [Draft(values) for values in (first, *map(stated, extras)) if values]


def _best_thumbnail_rank(video: Draft) -> int:
    return min(map(_thumbnail_rank, _thumbnails_of(video)), default=_NO_IMAGE)


def _put_first(thumbnails: list[Draft], video: Draft, notes: Notes) -> None:
    own = _thumbnails_of(video)
    for name in (*Thumbnail.__struct_fields__, "extra_thumbnails"):
        video.values.pop(name, None)
    video.place_thumbnails([Draft(each.values) for each in thumbnails] + own, notes)
