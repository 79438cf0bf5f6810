"""The few elements of a page that bear on its videos."""

from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

# One search costs the same as any of its parts would: the time goes into walking the tree.
_WANTED = (
    'meta[content], base[href], link[rel~="canonical" i][href], script[type*="ld+json" i], '
    '[itemscope][itemtype*="VideoObject" i], [typeof*="VideoObject" i]'
)


class PageElements(NamedTuple):
    # Each <meta>'s name or property in lower case, and its content.
    metas: list[tuple[str, str]]
    # The href of each <base> and of each canonical link.
    bases: list[str]
    canonicals: list[str]
    scripts: list[str]
    microdata: list[LexborNode]
    rdfa: list[LexborNode]


def elements_of(tree: LexborHTMLParser) -> PageElements:
    found = PageElements([], [], [], [], [], [])
    # An element comes once for each part of the search that it matches.
    for node in {node.mem_id: node for node in tree.css(_WANTED)}.values():
        tag, given = node.tag, node.attributes
        if tag == "meta":
            content = (given.get("content") or "").strip()
            found.metas.extend((name.lower(), content) for key in ("property", "name") if (name := given.get(key)))
        elif tag == "script":
            found.scripts.append(node.text())
        elif tag == "base" or (tag == "link" and "canonical" in (given.get("rel") or "").lower()):
            (found.bases if tag == "base" else found.canonicals).append((given.get("href") or "").strip())
        else:
            for key, scopes in (("itemtype", found.microdata), ("typeof", found.rdfa)):
                if "videoobject" in (given.get(key) or "").lower():
                    scopes.append(node)
    return found
