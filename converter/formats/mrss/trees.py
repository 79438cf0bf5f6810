"""Builds the trees by which a feed's channel and items are read."""

from collections.abc import Mapping

from ...tables.rows import Table
from ...tables.tree import Node, build_tree
from ..xml.names import Names, split_tag
from ..xml.walk import Walker
from .hooks import HOOKS


class FeedTrees:
    """Holds the tree of a channel and that of an item, and the walker that reads by them."""

    def __init__(self, table: Table, records: Mapping[bytes, bytes]) -> None:
        self.names = Names(table.namespaces, ("", "media", "dcterms"), records)
        self.walker = Walker(self.names)
        rows = table.rows
        qualify = self.names.qualify
        attributes = [row for row in rows["content"] if row.path.startswith("@")]
        inherited = [row for row in rows["content"] + rows["media"] if row not in attributes]
        self.item = build_tree(rows["item"] + inherited, HOOKS, qualify)
        self.channel = build_tree(rows["channel"], HOOKS, qualify)
        children = self.item.children
        for row in inherited:
            if child := children.get(tag := qualify(row.path.partition("/")[0])):
                self.channel.children.setdefault(tag, child)
        # A group and a content may hold whatever an item may.
        content = children[qualify("media:content")]
        group = children[qualify("media:group")]
        content.attributes = build_tree(attributes, HOOKS, qualify).attributes | content.attributes
        content.children = children | content.children
        group.children = children | group.children
        group.children[qualify("media:content")] = content
        steps = {row.path.partition("/")[0] for scope, row in table.written() if scope != "channel"}
        self._written = {qualify(step) for step in steps if step[0] not in "*@"}
        self._own = {self.names.standard[prefix] for prefix in ("", "media", "rdf")}

    def is_written(self, tag: object) -> bool:
        """True if the writer makes this element of an item from a field."""
        return f"{{{self.names.namespace_of(tag)}}}{split_tag(tag)[1]}" in self._written

    def is_foreign(self, tag: str) -> bool:
        """True if the element belongs to a vendor's namespace, and the writer does not make it."""
        namespace = self.names.namespace_of(tag)
        return not (namespace in self._own or namespace.startswith("urn:undeclared:") or self.is_written(tag))

    def child(self, parent: Node, tag: str) -> Node | None:
        """Return the node for a tag in any spelling."""
        return parent.children.get(tag) or self.names.alias(parent, tag).node
