"""Writes RSS 2.0 with Media RSS, in the form that Google documents."""

from copy import copy

from msgspec.structs import replace

from ...codecs.urls import host_of, origin_of
from ...findings.codes import Code
from ...findings.notes import Note, Notes
from ...model.fields import shape_of
from ...model.video import Channel, Price, Rendition, Video
from ...output.parts import DECLARATION
from ...tables.emit import Emitter
from ...tables.rows import Row, Table
from ..writer import Writer, platform_bars
from ..xml.syntax import XmlSyntax, declarations
from .hooks import HOOKS, ITEM_DEPTH, move_date_without_zone

_INDENT = "  " * ITEM_DEPTH


class FeedWriter(Writer):
    holds_window = True

    def __init__(self, table: Table, drop_deprecated: bool) -> None:
        super().__init__(table, drop_deprecated)
        rows = table.rows
        prices = [row for row in rows["content"] if row.field.startswith("prices")]

        def emitter(scope_rows: list[Row], depth: int) -> Emitter[str]:
            return Emitter(scope_rows, HOOKS, XmlSyntax(), self.declined, depth)

        self.channel = emitter(rows["channel"], ITEM_DEPTH - 1)
        self.item = emitter([row for row in rows["item"] if not row.gather], ITEM_DEPTH)
        self.media = emitter(rows["media"], ITEM_DEPTH)
        self.content = emitter(rows["content"], ITEM_DEPTH + 1)
        self.grouped_content = emitter([row for row in rows["content"] if row not in prices], ITEM_DEPTH + 2)
        self.group_prices = emitter(prices, ITEM_DEPTH + 1)
        self._needs_time = table.main_row("published").codec == "rfc822"

    def bars(self, video: Video) -> list[Note]:
        """A feed can say "nowhere" and "withdrawn"."""
        return platform_bars(video)

    def fit(self, video: Video, notes: Notes) -> Video:
        video = super().fit(video, notes)
        if self._needs_time:
            move_date_without_zone(video, notes)
        if video.prices or video.requires_subscription is not None:
            _fit_prices(video, notes)
        return video

    def render(self, video: Video, notes: Notes) -> bytes:
        shape = shape_of(video)
        self.declined.report(video, shape, notes)
        # RSS wants a title or a description in every item.
        pieces = ["    <item>\n" if video.description else f"    <item>\n{_INDENT}<title></title>\n"]
        pieces += self.item.elements(video, notes, shape)
        if video.renditions:
            # The text stays in the main content, where Google looks for it. A price covers every file.
            pieces.append(f"{_INDENT}<media:group>\n")
            nested = self.grouped_content.elements(video, notes, shape)
            pieces.append(self._content(video, ' isDefault="true"', nested, _INDENT + "  ", notes))
            pieces += [self._content(file, "", [], _INDENT + "  ", notes) for file in video.renditions]
            pieces += self.group_prices.elements(video, notes, shape)
            pieces.append(f"{_INDENT}</media:group>\n")
        else:
            pieces.append(self._content(video, "", self.content.elements(video, notes, shape), _INDENT, notes))
        pieces += self.media.elements(video, notes, shape)
        pieces.append("    </item>\n")
        return "".join(pieces).encode()

    def _content(self, file: Video | Rendition, mark: str, nested: list[str], indent: str, notes: Notes) -> str:
        start = f'{indent}<media:content{"".join(self.content.attributes(file, notes))} medium="video"{mark}'
        return f"{start}>\n{''.join(nested)}{indent}</media:content>\n" if nested else f"{start}/>\n"

    def envelope(self, first: Video, notes: Notes) -> tuple[bytes, bytes]:
        declared = "".join(f"\n     {each}" for each in declarations(self.table.written_namespaces()))
        elements = "".join(self.channel.elements(_complete_channel(first, notes), notes))
        return (
            f'{DECLARATION}<rss version="2.0"{declared}>\n  <channel>\n{elements}'.encode(),
            b"  </channel>\n</rss>\n",
        )


def _complete_channel(first: Video, notes: Notes) -> Channel:
    """RSS requires a title, a link and a description. What is missing is said in terms of the site."""
    channel = copy(first.channel) if first.channel else Channel()
    known = channel.link or first.page_url or first.content_url or first.player_url or first.thumbnail_url
    known = known or notes.context.base_url
    site = host_of(known) if known else None
    stand_ins = {
        "title": site or "Videos",
        "link": origin_of(known) if known else None,
        "description": channel.title or (f"Videos from {site}" if site else "Videos"),
    }
    for name, stand_in in stand_ins.items():
        if getattr(channel, name) is not None:
            continue
        if stand_in is None:
            notes.add(Code.FIELD_MISSING, "channel.link", "Supply it with --base-url.")
        else:
            notes.add(
                Code.FIELD_INFERRED,
                f"channel.{name}",
                "taken from the first video's site, as RSS requires one",
                stand_in,
            )
        setattr(channel, name, stand_in or "")
    if channel.image_url:
        # RSS requires both of an image, and says that they should be the channel's.
        channel.image_title = channel.image_title or channel.title
        channel.image_link = channel.image_link or channel.link or None
    return channel


def _fit_prices(video: Video, notes: Notes) -> None:
    prices = []
    for price in video.prices:
        if price.amount == 0:
            notes.add(Code.FIELD_DROPPED, "prices", "in Media RSS any price means that the video is not free", price)
            continue
        if price.kind is None:
            notes.add(Code.FIELD_INFERRED, "prices", "taken to be for a purchase, as it has no type", price)
        prices.append(replace(price, kind=price.kind or "purchase"))
    if video.requires_subscription is False:
        notes.dropped("requires_subscription", "Media RSS cannot say that none is needed", False)
    elif video.requires_subscription and not any(price.kind == "subscription" for price in prices):
        prices.append(Price(kind="subscription"))
    if any(price.currency is None for price in prices):
        notes.add(Code.FIELD_INCOMPLETE, "prices", "Google wants a currency with each")
    video.prices = tuple(prices)
