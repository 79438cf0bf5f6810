"""Rewrites JSON-LD that has an inline context, value objects or lists into the plain form that most sites write.

No context is loaded. One that is given by its URL is taken to be schema.org's.
"""

import re

from ... import limits
from ...urls import joined
from ..json.decode import Json, Object, Undecodable
from .graph import as_list

# Whether a document's text has anything to rewrite. The fixed start makes the search fast.
needs_compacting = re.compile(r'"@(?:value|list|set|nest|context"\s*+:\s*+[\[{])').search
# Not a keyword of a node in the standard. Here it carries the context's base to the node's reader.
BASE = "@base"

_SCHEMA_TERM = re.compile(r"(?i)(?:(?:https?:)?//)?(?:www\.)?schema\.org[/#]*(.*)", re.S)
# Terms may be defined by one another, even in a circle.
_LONGEST_CHAIN = 8


class _Context:
    """A context says what the names in a part of the document stand for."""

    def __init__(self, outer: "_Context | None" = None) -> None:
        self.outer = outer
        self.terms: Object = {}
        self.vocabulary: str = outer.vocabulary if outer else ""
        # Its context defines each of its terms, so that no @vocab applies to them.
        self.has_schema_org: bool = bool(outer and outer.has_schema_org)
        self.base: str = outer.base if outer else ""

    def with_local(self, given: Json) -> "_Context":
        context = _Context(self)
        for entry in as_list(given):
            if entry is None:
                context = _Context()
            elif isinstance(entry, str) and _SCHEMA_TERM.match(entry):
                context.has_schema_org = True
            elif isinstance(entry, dict):
                context.terms |= entry
                if "@base" in entry:
                    context.base = _joined(context.base, entry["@base"]) if isinstance(entry["@base"], str) else ""
                if "@vocab" in entry:
                    # The new vocabulary is not relative to the old one.
                    context.vocabulary = ""
                    if isinstance(entry["@vocab"], str):
                        context.vocabulary = context.expand(entry["@vocab"])
        return context

    def definition(self, term: str) -> Json:
        context: _Context | None = self
        while context and term not in context.terms:
            context = context.outer
        return context.terms[term] if context else None

    def _target(self, term: str) -> str | None:
        definition = self.definition(term)
        target = definition.get("@id") if isinstance(definition, dict) else definition
        return target if isinstance(target, str) and target != term else None

    def expand(self, name: str) -> str:
        for _ in range(_LONGEST_CHAIN):
            if name.startswith("@"):
                break
            if not (expanded := self._target(name) or self._without_prefix(name)):
                return name if ":" in name or self.has_schema_org else self.vocabulary + name
            name = expanded
        return name

    def _without_prefix(self, name: str) -> str | None:
        prefix, colon, rest = name.partition(":")
        target = self._target(prefix) if colon and not rest.startswith("//") else None
        return target and target + rest

    def short_name(self, name: str) -> str:
        """Return a keyword, a term of schema.org, or the full name of a term from elsewhere."""
        expanded = self.expand(name)
        found = _SCHEMA_TERM.fullmatch(expanded)
        return found[1] if found else expanded

    def node_id(self, given: str) -> str:
        return given if given.startswith(("#", "_:")) else _joined(self.base, self._without_prefix(given) or given)


def compact(document: Json) -> Json:
    """Return the document in the plain form. Raises Undecodable if it is nested too deep."""
    return _compact(document, _Context(), 0)


def _compact(value: Json, context: _Context, depth: int) -> Json:
    if depth > limits.NESTING:
        raise Undecodable(limits.TOO_DEEP)
    if type(value) is dict:
        return _compact_object(value, context, depth + 1)
    if type(value) is not list:
        return value
    entries: list[Json] = []
    for entry in value:
        _extend(entries, _compact(entry, context, depth + 1))
    # The expanded form wraps each value in an array. An array of plain text stays one: its commas are not separators.
    return entries[0] if len(entries) == 1 and type(value[0]) is dict else entries


def _compact_object(given: Object, context: _Context, depth: int) -> Json:
    if "@context" in given:
        context = context.with_local(given["@context"])
    node: Object = {}
    for key, value in given.items():
        if key == "@context":
            continue
        name = context.short_name(key)
        value = _compact(_without_map(value, context.definition(key)), context, depth)
        if name in ("@value", "@list", "@set"):
            return value
        if name == "@type":
            names = [context.short_name(each) for each in as_list(value) if isinstance(each, str)]
            value = names[0] if len(names) == 1 else names
        elif name == "@id" and isinstance(value, str):
            value = context.node_id(value)
        if name != "@nest":
            _add(node, name, value)
            continue
        for part in as_list(value):
            if isinstance(part, dict):
                for inner, entry in part.items():
                    _add(node, inner, entry)
    if context.base and "@type" in node and len(node) > 1:
        node[BASE] = context.base
    return node


def _without_map(value: Json, definition: Json) -> Json:
    """Return the values of a map by language or by index, which a term's definition may ask for."""
    if isinstance(definition, dict) and isinstance(value, dict):
        containers = as_list(definition.get("@container"))
        if "@language" in containers or "@index" in containers:
            return list(value.values())
    return value


def _add(node: Object, name: str, value: Json) -> None:
    if name not in node:
        node[name] = value
    elif not name.startswith("@"):
        node[name] = as_list(node[name])
        _extend(node[name], value)


def _extend(entries: list[Json], value: Json) -> None:
    entries.extend(each for each in as_list(value) if each is not None)


def _joined(base: str, url: str) -> str:
    return joined(base, url) or url


def base_of(node: Object, document_url: str | None) -> str | None:
    """Return what the node's relative URLs are relative to."""
    base = node.get(BASE)
    return _joined(document_url or "", base) if isinstance(base, str) else document_url
