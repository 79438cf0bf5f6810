"""What a transform is."""

from collections.abc import Hashable

from ...findings.tally import Tally
from ...formats.base import Record
from ...model.video import Video


class Transform:
    """It must pickle. What has matched is gathered in `used`, since each worker has a copy of its own."""

    def apply(self, records: list[Record], used: set[Hashable]) -> None:
        for record in records:
            if isinstance(record.item, Video):
                self.change(record.item, record, used)

    def change(self, video: Video, record: Record, used: set[Hashable]) -> None:
        raise NotImplementedError

    def report_unused(self, used: set[Hashable], tally: Tally) -> None:
        pass
