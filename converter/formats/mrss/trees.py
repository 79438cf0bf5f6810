"""The trees by which a feed's channel and items are read."""

from collections.abc import Mapping

from ...tables.rows import Table
from ...tables.tree import Node, build_tree
from ..xml.names import Names
from .hooks import HOOKS


def feed_names(table: Table, records: Mapping[bytes, bytes]) -> Names:
    return Names(table.namespaces, ("", "media", "dcterms"), records)


def reading_trees(table: Table, names: Names) -> tuple[Node, Node]:
    """Those of a channel and of an item."""
    rows, qualify = table.rows, names.qualify
    inherited = [row for row in rows["content"] if not row.path.startswith("@")] + rows["media"]
    item = build_tree(rows["item"] + inherited, HOOKS, qualify)
    channel = build_tree(rows["channel"], HOOKS, qualify)
    for row in inherited:
        if child := item.children.get(tag := qualify(row.path.partition("/")[0])):
            channel.children.setdefault(tag, child)
    # A group and a content may hold whatever an item may.
    content, group = (item.children[qualify(name)] for name in ("media:content", "media:group"))
    attributes = build_tree([row for row in rows["content"] if row.path.startswith("@")], HOOKS, qualify).attributes
    content.attributes = attributes | content.attributes
    content.children = item.children | content.children
    group.children = item.children | group.children
    group.children[qualify("media:content")] = content
    return channel, item
