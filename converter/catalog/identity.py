"""Decides which statements are about the same video, and which about the same entry: a video on one page.

Merging, joins, `diff` and `inject` all decide by `identify`. docs/merging.md states its rules for users.
"""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import chain, groupby
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec.structs import replace

from ..codecs.text import shorten
from ..tables.load import own_table
from .keys import has_media, is_bare
from .rows import Keys

# Statements that are known to belong together.
Group = list[Keys]
# A sitemap and a feed cut a title to this, so a video is also known by that much of it.
_SHORT_TITLE = own_table("sitemap").main_row("title").max_length
# The keys that tell one entry from another.
ENTRY_KEYS = ("page", "file", "player", "id", "title")
_turn_of = attrgetter("input", "number")


class Identified(NamedTuple):
    """The statements about one video."""

    entries: list[Group]
    # Those that name no page of their own, and so are about each of its entries.
    general: Group


class _Rule(NamedTuple):
    """The groups that share a key are one, if `holds` is true of them and of their statements that have the key."""

    key: Callable[[Keys], tuple[Hashable, ...]]
    holds: Callable[[list[Group], Group], bool]


def identify(statements: list[Keys]) -> list[Identified]:
    """Sort statements into videos, and those of each video into its entries."""
    rejects = [keys for keys in statements if keys.is_reject]
    if not rejects or len(rejects) == len(statements):
        return _identify(statements)
    # A row of rejects has the keys of several statements. Together they could link or part what those did not.
    videos = _identify([keys for keys in statements if not keys.is_reject])
    entries: dict[Hashable, list[Keys]] = defaultdict(list)
    for video in videos:
        for entry, merged in zip(video.entries, merged_keys(video), strict=True):
            entries[_entry_key(merged)].append(entry[0])
    repeats: dict[int, Group] = defaultdict(list)
    for row in rejects:
        if len(firsts := entries[_entry_key(row)]) == 1:
            repeats[id(firsts[0])].append(row)
    set_aside = {id(row) for rows in repeats.values() for row in rows}
    if len(set_aside) < len(rejects):
        videos = _identify([keys for keys in statements if id(keys) not in set_aside])
    for video in videos:
        for group in (*video.entries, video.general):
            group.extend([row for keys in group for row in repeats.get(id(keys), [])])
    return videos


def merged_keys(video: Identified) -> list[Keys]:
    """Return the keys that each of the video's entries has once it is merged."""
    general = [replace(keys, page=None) for keys in sorted(video.general, key=_turn_of)]
    general = [latest_keys(list(of_input)) for _, of_input in groupby(general, attrgetter("input"))]
    # Within an input, what is said of all pages comes first.
    groups = (sorted(general + sorted(entry, key=_turn_of), key=attrgetter("input")) for entry in video.entries)
    return [latest_keys(group) for group in groups]


def latest_keys(group: Group) -> Keys:
    """Return the last statement's keys, with those of the earlier ones in their gaps."""
    latest = replace(group[-1])
    for keys in reversed(group):
        for name in ENTRY_KEYS:
            if getattr(latest, name) is None:
                setattr(latest, name, getattr(keys, name))
    return latest


def _entry_key(keys: Keys) -> Hashable:
    return keys.page, keys.file, keys.player, keys.id, None if has_media(keys) else keys.title


def _identify(statements: list[Keys]) -> list[Identified]:
    entries = _unite([[keys] for keys in statements], _SAME_ENTRY)
    if len(entries) == 1:
        return [Identified(entries, [])]
    entry_of = {id(entry[0]): entry for entry in entries}
    videos = []
    for video in _unite([entry.copy() for entry in entries], _SAME_VIDEO):
        videos.append(_by_page([entry_of[id(keys)] for keys in video if id(keys) in entry_of]))
    return _with_withdrawals(videos)


def statements_of(video: Identified) -> Group:
    return [*chain.from_iterable(video.entries), *video.general]


def short_title(keys: Keys) -> str | None:
    title = keys.title
    return shorten(title, _SHORT_TITLE) if title and len(title) > _SHORT_TITLE else title


def agree(groups: Iterable[Group], name: str) -> bool:
    """True unless the groups contradict each other in this key. A group that lacks it contradicts none."""
    common: set[Hashable] | None = None
    for group in groups:
        if values := {getattr(keys, name) for keys in group} - {None}:
            common = values if common is None else common & values
    return common is None or bool(common)


def _unite(groups: list[Group], rules: Iterable[_Rule]) -> list[Group]:
    """Apply each rule in turn, and return the groups that are left."""
    statements = list(chain.from_iterable(groups))
    for rule in rules:
        if len(groups) < 2:
            break
        found = [key for key in map(rule.key, statements) if None not in key]
        if len(set(found)) < len(found):
            groups = _unite_by(rule, groups)
    return groups


def _unite_by(rule: _Rule, groups: list[Group]) -> list[Group]:
    sharing: dict[Hashable, list[tuple[int, Keys]]] = defaultdict(list)
    for index, group in enumerate(groups):
        for keys in group:
            if None not in (key := rule.key(keys)):
                sharing[key].append((index, keys))
    leaders = list(range(len(groups)))
    for holders in sharing.values():
        first, *others = sorted({leader_of(index, leaders) for index, _ in holders})
        if others and rule.holds([groups[index] for index in (first, *others)], [keys for _, keys in holders]):
            for index in others:
                groups[first] += groups[index]
                groups[index] = []
                leaders[index] = first
    return [group for group in groups if group]


def leader_of(index: int, leaders: Any) -> int:
    """Find the first of a united set. `leaders` is a list or an array in which each points at an earlier one."""
    while leaders[index] != index:
        leaders[index] = leaders[leaders[index]]
        index = leaders[index]
    return index


def _are_of_different_inputs(groups: list[Group]) -> bool:
    inputs = [{keys.input for keys in group} for group in groups]
    return len(set().union(*inputs)) == sum(map(len, inputs))


def _count_with_media(groups: list[Group]) -> int:
    return sum(any(map(has_media, group)) for group in groups)


def is_notice(group: Group) -> bool:
    """True if all that it says is that a video is withdrawn, without naming a file or a player."""
    return all(keys.is_withdrawn and not has_media(keys) for keys in group)


def _always(groups: list[Group], holders: Group) -> bool:
    return True


def _files_agree(groups: list[Group], holders: Group) -> bool:
    return agree(groups, "file")


def _player_shows_one_video(groups: list[Group], holders: Group) -> bool:
    # One player may serve all the videos of a site.
    may_be_generic = not (holders[0].is_on_platform or _are_of_different_inputs(groups))
    return agree(groups, "file") and (not may_be_generic or agree(groups, "id") or agree(groups, "title"))


def _id_names_one_video(groups: list[Group], holders: Group) -> bool:
    with_id = ([keys for keys in group if keys.id == holders[0].id] for group in groups)
    if not (agree(with_id, "scope") and agree(groups, "file") and agree(groups, "player")):
        return False
    # The videos of one item share its guid, and one may have only a file and another only a player.
    return _count_with_media(groups) < 2 or agree(groups, "title") or _are_of_different_inputs(groups)


def _later_may_replace(groups: list[Group], holders: Group) -> bool:
    """True if each input has one of them at most, and no page would replace what another page says."""
    if not _are_of_different_inputs(groups) or sum(any(keys.is_from_page for keys in group) for group in groups) > 1:
        return False
    news = set(map(id, _news_among(holders, groups)))
    return not (_adds_missing_video(groups) or any(news.isdisjoint(map(id, group)) for group in groups))


def _news_among(holders: Group, groups: list[Group]) -> Group:
    """Leave out the rows of rejects that have found their entry. Such a row only repeats the keys of its statements."""
    in_entries = {id(keys) for group in groups if not all(keys.is_reject for keys in group) for keys in group}
    return [keys for keys in holders if not (keys.is_reject and id(keys) in in_entries)]


def _adds_missing_video(groups: list[Group]) -> bool:
    """True if one is a row of rejects beside another input than its source. There it adds what was missing."""
    sources = {keys.source for group in groups for keys in group if not keys.is_reject}
    return any(all(keys.is_reject for keys in group) and group[0].source not in sources for group in groups)


def _id_replaces_file(groups: list[Group], holders: Group) -> bool:
    # A page that was made from the id is no second fact beside it.
    return _later_may_replace(groups, holders) and not any(keys.has_templated_page for keys in holders)


def _title_tells_entry(groups: list[Group], holders: Group) -> bool:
    if not (agree(groups, "id") and agree(groups, "player")):
        return False
    # Nor is a page that was made from the title.
    has_second_fact = sum(keys.has_templated_page and not keys.id for keys in holders) < 2
    return _count_with_media(groups) < 2 or (has_second_fact and _later_may_replace(groups, holders))


def _cut_title_tells_entry(groups: list[Group], holders: Group) -> bool:
    """True if one input has cut a title that just one video of another has whole."""
    whole_titles = {keys.title for keys in holders if keys.title != short_title(keys)}
    return len(whole_titles) == 1 and _title_tells_entry(groups, holders)


def _page_has_one_video(groups: list[Group], holders: Group) -> bool:
    if _count_with_media(groups) > 1 or _adds_missing_video(groups):
        return False
    return agree(groups, "id") and agree([group for group in groups if not is_notice(group)], "title")


def _all_keys(keys: Keys) -> tuple[Hashable, ...]:
    """Return every key as one, in which a missing key is a value too. A title alone is not enough."""
    if is_bare(keys):
        return (None,)
    return ((keys.page, keys.file, keys.player, keys.id, keys.title),)


def _scopes_agree(groups: list[Group], holders: Group) -> bool:
    return agree(groups, "scope")


def _has_moved(groups: list[Group], holders: Group) -> bool:
    """True if the entry that came last takes the place of the others. One that a web page has brought never does."""
    if not (agree(groups, "file") and _later_may_replace(groups, holders)):
        return False
    firsts = [min(group, key=attrgetter("input")) for group in groups]
    return not any(max(each, key=attrgetter("input")).is_from_page for each in (firsts, _news_among(holders, groups)))


def _title_is_all_there_is(groups: list[Group], holders: Group) -> bool:
    return sum(not all(map(is_bare, group)) for group in groups) < 2 and _are_of_different_inputs(groups)


# The surest rule comes first.
_SAME_ENTRY = (
    _Rule(attrgetter("page", "file"), _always),
    _Rule(attrgetter("page", "player", "title"), _files_agree),
    _Rule(attrgetter("page", "player"), _player_shows_one_video),
    _Rule(attrgetter("page", "id"), _id_names_one_video),
    _Rule(attrgetter("page", "id"), _id_replaces_file),
    _Rule(attrgetter("page", "title"), _title_tells_entry),
    _Rule(lambda keys: (keys.page, short_title(keys), keys.thumbnail), _cut_title_tells_entry),
    _Rule(lambda keys: (keys.page,), _page_has_one_video),
    _Rule(_all_keys, _scopes_agree),
    _Rule(lambda keys: (keys.id, keys.file) if keys.page else (None,), _has_moved),
    _Rule(lambda keys: (keys.id, keys.player) if keys.page else (None,), _has_moved),
)
_SAME_VIDEO = (
    _Rule(lambda keys: (keys.file,), _always),
    _Rule(attrgetter("player", "title"), _files_agree),
    _Rule(lambda keys: (keys.player,), _player_shows_one_video),
    _Rule(attrgetter("scope", "id"), _id_names_one_video),
    _Rule(lambda keys: (keys.id,), _id_names_one_video),
    _Rule(lambda keys: (keys.title,), _title_is_all_there_is),
)
# What is known to be one video is one entry on each of its pages.
_SAME_PAGE = (_Rule(lambda keys: (keys.page,), _files_agree),)


def _by_page(groups: list[Group]) -> Identified:
    """Sort the groups of one video into its entries. Those that put it on no page are about them all."""
    placed = []
    general = []
    for group in groups:
        if any(map(_names_own_page, group)):
            placed.append(group)
        else:
            general += group
    if not placed:
        return Identified([general], [])
    entries = _unite(placed, _SAME_PAGE)
    if general and len(entries) > 1:
        # What is said of all pages may give two entries of one page the same file.
        united: dict[Hashable, Group] = defaultdict(list)
        for entry, keys in zip(entries, merged_keys(Identified(entries, general)), strict=True):
            united[keys.page, keys.file] += entry
        entries = list(united.values())
    return Identified(sorted(entries, key=lambda entry: min(keys.number for keys in entry)), general)


def _names_own_page(keys: Keys) -> bool:
    """True if it puts a video on a page. A notice's link does not, nor a page that was made for a partial row."""
    return keys.page is not None and (has_media(keys) or not (keys.has_templated_page or keys.is_withdrawn))


def _with_withdrawals(videos: list[Identified]) -> list[Identified]:
    """Let a withdrawal reach all the files of its platform's video, or all the videos of its feed's item."""
    others = []
    withdrawals = []
    for video in videos:
        group = statements_of(video)
        if all(keys.is_withdrawn for keys in group) and all(keys.is_private or not keys.file for keys in group):
            withdrawals.append((video, group))
        else:
            others.append(video)
    if not withdrawals:
        return videos
    by_key: dict[Hashable, dict[int, Identified]] = defaultdict(dict)
    for video in others:
        for keys in statements_of(video):
            by_key[keys.player][id(video)] = video
            by_key[keys.scope, keys.id][id(video)] = video
    for withdrawal, group in withdrawals:
        reached: dict[int, Identified] = {}
        for keys in group:
            if keys.is_on_platform:
                reached |= by_key[keys.player]
            elif keys.scope and keys.id and is_notice(group):
                item = [statements_of(video) for video in by_key[keys.scope, keys.id].values()]
                if agree([*item, group], "page") and agree(item, "input"):
                    reached |= by_key[keys.scope, keys.id]
        for video in reached.values():
            video.general.extend(group)
        if not reached:
            others.append(withdrawal)
    return others


def pair(statements: list[Keys]) -> list[tuple[Keys, Keys]]:
    """Pair the entries of two catalogs, whose `input` is 0 and 1: as one entry, as one video, or else by a lone id."""
    pairs: list[tuple[Keys, Keys]] = []
    paired: set[int] = set()

    def take_in_turn(group: Group) -> None:
        waiting = sorted((keys for keys in group if id(keys) not in paired), key=attrgetter("number"))
        olds = [keys for keys in waiting if keys.input == 0]
        news = [keys for keys in waiting if keys.input == 1]
        for old, new in zip(olds, news, strict=False):
            pairs.append((old, new))
            paired.update((id(old), id(new)))

    for video in identify(statements):
        for entry in video.entries:
            take_in_turn(entry)
        if len(paired) < len(statements):
            take_in_turn(statements_of(video))
    left = [[keys] for keys in statements if id(keys) not in paired]
    for group in _unite(left, _LIKELY_PAIR):
        take_in_turn(group)
    return pairs


# A wrong pair costs nothing, as its differences are listed. These keep a video whose URLs have changed one video.
_LIKELY_PAIR = (
    _Rule(lambda keys: (keys.id,), lambda groups, holders: _are_of_different_inputs(groups)),
    _Rule(lambda keys: (keys.page, short_title(keys)), _always),
    _Rule(attrgetter("page", "thumbnail"), lambda groups, holders: agree(groups, "file") and agree(groups, "player")),
    _Rule(lambda keys: (keys.page or "", keys.title or "", None if has_media(keys) else ""), _always),
)
