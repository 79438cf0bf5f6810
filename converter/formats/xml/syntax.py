"""Spells XML. Values have been through their codecs, so escaping is all that they still need."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

from collections.abc import Callable, Mapping

from ...tables.tree import Node


def escape(text: str) -> str:
    if "&" in text:
        text = text.replace("&", "&amp;")
    if "<" in text or ">" in text or "\r" in text:
        # A parser would turn a raw carriage return into a line feed.
        text = text.replace("<", "&lt;").replace(">", "&gt;").replace("\r", "&#13;")
    return text


def escape_attribute(text: str) -> str:
    text = escape(text)
    if '"' in text or "\n" in text or "\t" in text:
        text = text.replace('"', "&quot;").replace("\n", "&#10;").replace("\t", "&#9;")
    return text


def element(tag: str, depth: int, text: str | None = None, **attributes: str | None) -> str:
    """Return an element as one line, for a hook."""
    start = "  " * depth + "<" + tag + _constants(attributes)
    return f"{start}/>\n" if text is None else f"{start}>{escape(text)}</{tag}>\n"


def _constants(attributes: Mapping[str, object]) -> str:
    text = ""
    for name, value in attributes.items():
        if value is not None:
            text += f' {name}="{escape_attribute(str(value))}"'
    return text


class XmlSyntax:
    def __init__(self) -> None:
        self.native: frozenset[str] = frozenset()

    def text(self) -> Callable[[str], str]:
        return escape

    def attribute(self, name: str) -> Callable[[str], str]:
        start = f' {name.removeprefix("@")}="'
        return lambda text: f'{start}{escape_attribute(text)}"'

    def leaf(self, node: Node, depth: int) -> Callable[[str], str]:
        start = f"{'  ' * depth}<{node.name}{_constants(node.row.sets)}>"
        end = f"</{node.name}>\n"
        return lambda text: f"{start}{escape(text)}{end}"

    def branch(self, node: Node, depth: int) -> Callable[[list[str], list[str], list[str]], str]:
        indent = "  " * depth
        start = f"{indent}<{node.name}{_constants(node.row.sets)}"
        end = f"</{node.name}>\n"

        def assemble(texts: list[str], attributes: list[str], children: list[str]) -> str:
            if children:
                return f"{start}{''.join(attributes)}>\n{''.join(children)}{indent}{end}"
            return f"{start}{''.join(attributes)}>{texts[0]}{end}" if texts else f"{start}{''.join(attributes)}/>\n"

        return assemble


def declarations(namespaces: Mapping[str, str]) -> list[str]:
    names = {f"xmlns:{prefix}".removesuffix(":"): uri for prefix, uri in namespaces.items()}
    return [f'{name}="{escape_attribute(uri)}"' for name, uri in names.items()]
