"""Holds a video to the rules of a partner's profile."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from datetime import date

from msgspec import Struct
from msgspec.structs import asdict, astuple, replace

from ...codecs.dates import instant_of
from ...codecs.media_types import media_type_of
from ...findings.codes import Code
from ...findings.note import Context, Note
from ...model.restrictions import RESTRICTIONS, is_restriction
from ...model.video import Rendition, Thumbnail, Video
from ...normalize.file_types import IMAGE_ENDINGS, VIDEO_ENDINGS
from ...normalize.locations import FILE_FIELDS
from ...normalize.url_kinds import is_fetchable
from ...tables.rows import Rule
from ...urls import extension_of

_CODES = {"error": Code.PROFILE_BROKEN, "warning": Code.PROFILE_ADVICE}
_EMPTY_BARS = ("allowed_countries", "allowed_platforms", "allowed_distributors")


def breaches(rules: Iterable[Rule], video: Video, context: Context) -> list[Note]:
    return [
        Note(_CODES[rule.severity], rule.field, rule.message or why, getattr(video, rule.field))
        for rule in rules
        for why in _breaches_of(rule, video, context)
    ]


def _breaches_of(rule: Rule, video: Video, context: Context) -> Iterator[str]:
    value = getattr(video, rule.field)
    if value is None or (value == () and rule.field not in _EMPTY_BARS):
        if rule.required and all(getattr(video, name) in (None, ()) for name in rule.alternatives):
            yield f"{' or '.join((rule.field, *rule.alternatives))} is required"
        return
    if rule.forbidden and (rule.field not in RESTRICTIONS or is_restriction(rule.field, value)):
        yield "the partner would not honour it"
    size, unit = (
        (len(value), " characters" if isinstance(value, str) else " entries")
        if isinstance(value, Sized)
        else (value, "")
    )
    if rule.min is not None and size < rule.min:
        yield f"the minimum is {rule.min:,.12g}{unit}"
    if rule.max is not None and size > rule.max:
        yield f"the maximum is {rule.max:,.12g}{unit}"
    if rule.endings and not _has_ending(rule, str(value), video):
        yield f"the file must be one of {', '.join(rule.endings)}"
    if rule.pattern and not re.fullmatch(rule.pattern, str(value)):
        yield f"it must match {rule.pattern}"
    if rule.ratios and not _has_ratio(rule.ratios, video.thumbnail_width, video.thumbnail_height):
        yield f"its shape must be {' or '.join(f'{across}:{down}' for across, down in rule.ratios)}"
    if rule.max_age_days is not None and isinstance(value, date) and context.now:
        age = context.now - instant_of(value, context.timezone)
        if not 0 <= age.days < rule.max_age_days:
            yield f"it must lie within the past {rule.max_age_days} days"


def _has_ratio(ratios: list[tuple[int, int]], width: int | None, height: int | None) -> bool:
    """854x480 counts as 16:9, and a size that is not known passes."""
    return not (width and height) or any(abs(width * down / (height * across) - 1) <= 0.02 for across, down in ratios)


def _has_ending(rule: Rule, url: str, video: Video) -> bool:
    """A URL that does not show its type is judged by the stated one, and else passes."""
    endings = [ending.lower().removeprefix(".") for ending in rule.endings]
    if media_type_of(url) or extension_of(url) in VIDEO_ENDINGS | IMAGE_ENDINGS:
        return extension_of(url) in endings
    stated = video.mime_type if rule.field == "content_url" else None
    return not stated or stated.lower() in {(media_type_of(f"file.{ending}") or "").lower() for ending in endings}


def with_best_parts(rules: list[Rule], video: Video) -> Video:
    """The video with the file and the thumbnail that break the fewest rules as its main ones."""
    if video.renditions:
        main = Rendition(*[getattr(video, name) for name in FILE_FIELDS])
        usable = [
            file
            for file in video.renditions
            if file.expression != "sample" and is_fetchable(file.content_url or "", file.mime_type)
        ]
        shared = {"duration": main.duration, "language": main.language}
        video = _with_best(rules, video, "renditions", main, usable, shared)
    if video.extra_thumbnails:
        first = Thumbnail(*[getattr(video, name) for name in Thumbnail.__struct_fields__])
        video = _with_best(rules, video, "extra_thumbnails", first, list(video.extra_thumbnails), {})
    return video


def _with_best(
    rules: list[Rule], video: Video, field: str, main: Struct, others: Sequence[Struct], shared: Mapping[str, object]
) -> Video:
    rules = [rule for rule in rules if rule.field in main.__struct_fields__]

    def with_main(part: Struct) -> Video:
        values = asdict(part)
        return replace(video, **values | {name: value for name, value in shared.items() if values[name] is None})

    def cost(part: Struct) -> tuple[int, int]:
        codes = [note.code for note in breaches(rules, with_main(part), Context())]
        return codes.count(Code.PROFILE_BROKEN), len(codes)

    if (best := min((main, *others), key=cost)) is main:
        return video
    rest = [part for part in (main, *getattr(video, field)) if part is not best and astuple(part)[0]]
    return replace(with_main(best), **{field: tuple(rest)})
