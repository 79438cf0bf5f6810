"""Keeps the entries of the pages that a crawl could not check, from the existing output."""

from ...findings.codes import Code
from ...findings.note import Note
from ...findings.notes import Notes
from ...findings.tally import Tally
from ...formats.base import Origin, label_of
from ...output.spool import keys_of, pack
from .guard import old_videos
from .outcome import Rendered
from .output import OutputWriter

# Before every input, so that anything newer wins.
_OLD_OUTPUT = Origin(None, number=-1)


def _key(url: str) -> int:
    return keys_of(url)[0]


class Unchecked:
    def __init__(self) -> None:
        self.pages: set[int] = set()
        # The pages that gave an answer, under the URLs that they were asked by and are written under.
        self._answered: set[int] = set()

    def add(self, origin: Origin, rendered: Rendered) -> None:
        urls = [_key(url) for url in (origin.url, origin.listed_as) if url]
        (self.pages if rendered.is_unchecked else self._answered).update(urls)
        for packed in filter(None, rendered.entries):
            self._answered.update(packed.keys[0])

    def keep_in(self, output: OutputWriter, tally: Tally) -> None:
        path = output.main_path
        if not (path and path.is_file()):
            return
        # A page that is not there under its own URL may be there under its canonical one, or a rewritten one.
        are_all_known = self.pages <= {_key(video.page_url or "") for video in old_videos(path, output)}
        for video in old_videos(path, output):
            key = _key(video.page_url or "")
            if key not in self._answered and (key in self.pages or not are_all_known):
                entry = output.renderer.entry(video, Notes(output.context), False)
                entry.input_number = _OLD_OUTPUT.number
                output.add(_OLD_OUTPUT, pack([entry], output.renderer.channels))
                output.videos[entry.fate or ""] += 1
                tally.add(
                    [Note(Code.ENTRY_KEPT, value=video.page_url)], str(path), video=label_of(video), is_source=False
                )
