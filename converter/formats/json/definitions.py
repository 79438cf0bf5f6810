"""Carries what a JSON-LD list says under each @id to the batches that refer to it, if it is too long to read whole."""

import json
import re
from collections.abc import Iterator

from ... import limits
from ...findings.notes import Notes
from ...scratch import scratch_database
from .decode import Json, Object, Undecodable, decode

_ID = re.compile(rb'"@?id"\s*+:\s*+("(?>[^"\\]++|\\.)*+")')
# The references of a longer node, such as a series that lists its episodes, lead to no property of one video.
_LONGEST_FOLLOWED = 4096


class Definitions:
    def __init__(self) -> None:
        tables = "CREATE TABLE nodes (id TEXT, batch INTEGER, node BLOB); CREATE INDEX by_id ON nodes (id)"
        self.database = scratch_database(tables, page_size=4096)

    def add(self, batch: int, nodes: bytes) -> None:
        try:
            found = list(_defined_in(decode(f"[{nodes.decode()}]", 1, Notes())))
            rows = [(json.dumps(node_id), batch, _written(node)) for node_id, node in found]
        except (Undecodable, RecursionError):
            return  # Its reader says so.
        self.database.executemany("INSERT INTO nodes VALUES (?, ?, ?)", rows)

    def needed_by(self, nodes: bytes, batch: int) -> list[bytes]:
        """Return the nodes of other batches that these refer to."""
        needed: list[bytes] = []
        seen: set[str] = set()
        texts = [nodes]
        for _ in range(limits.REFERENCE_STEPS):
            ids = dict.fromkeys(json.dumps(json.loads(each)) for text in texts for each in _ID.findall(text))
            found = [node for node_id in ids if node_id not in seen for node in self._outside(node_id, batch)]
            seen.update(ids)
            needed += found
            texts = [node for node in found if len(node) <= _LONGEST_FOLLOWED]
        return needed

    def _outside(self, node_id: str, batch: int) -> list[bytes]:
        query = "SELECT batch, node FROM nodes WHERE id = ? ORDER BY rowid LIMIT ?"
        rows = self.database.execute(query, (node_id, limits.PARTS_OF_AN_ID))
        return list(dict.fromkeys(node for number, node in rows if number != batch))

    def close(self) -> None:
        self.database.close()


def _defined_in(value: Json) -> Iterator[tuple[str, Object]]:
    if isinstance(value, dict):
        if len(value) > 1 and isinstance(node_id := value.get("@id") or value.get("id"), str):
            yield node_id, value
        value = [entry for key, entry in value.items() if key != "@context"]
    for entry in value:
        if isinstance(entry, dict | list):
            yield from _defined_in(entry)


def _written(node: Object) -> bytes:
    """Return it as JSON and as no video, since the batch that it comes from reads it as one."""
    return re.sub(r'(?i)videoobject\s*"', 'CreativeWork"', json.dumps(node)).encode()
