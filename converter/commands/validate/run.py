"""`validate`: reads and renders as `convert` does, and reports as faults what that would have repaired."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from ...codecs.dates import has_passed
from ...engine.held import Gathered
from ...engine.reading import read_batch
from ...engine.stages import as_listing, normalize_all
from ...engine.titles import TitleCheck, Titles
from ...findings.codes import Code
from ...findings.note import Note
from ...findings.notes import Notes
from ...findings.report import Report
from ...findings.tally import Tally
from ...formats import Formats, formats_for
from ...formats.base import Batch, Damaged, Origin, Record
from ...formats.exports.media import expires
from ...formats.format import Format
from ...formats.rules import Rules, Totals
from ...formats.xml.pieces import XmlBatch
from ...model.shape import shape_of
from ...model.video import Page, Video
from ...normalize.file_types import GOOGLE_ENDINGS, IMAGE_ENDINGS, THUMBNAIL_ENDINGS, VIDEO_ENDINGS, is_too_small
from ...options import Options
from ...sources.inputs import Source
from ...urls import extension_of, folder_of, host_of, is_in_folder, is_url
from ..run import BatchTask, Run, first_failure

URL_FIELDS = ("page_url", "content_url", "player_url", "thumbnail_url")
# Other endings may be a script's, which can serve anything.
_OTHER_FILES = IMAGE_ENDINGS | {"mp3", "m4a", "aac", "wav", "flac", "oga", "opus", "wma", "pdf", "zip"}
_UNLISTED_ENDINGS = (VIDEO_ENDINGS | _OTHER_FILES) - GOOGLE_ENDINGS
_UNLISTED_TYPES = ("application/dash+xml", "video/x-flv")


class Links(NamedTuple):
    """A video's URLs, for --online."""

    urls: tuple[str | None, ...]
    label: str | None
    line: int | None
    is_valid: bool


class Checked(NamedTuple):
    totals: Totals
    links: list[Links]
    titles: Titles
    valid: int


class CheckedFile:
    """What is found later, in the whole file or online, can still make its videos invalid."""

    def __init__(self, name: str | None, tally: Tally) -> None:
        self.name, self.valid, self._tally = name, 0, tally

    def invalidate(self, count: int) -> None:
        if count := min(count, self.valid):
            self.valid -= count
            self._tally.videos.update(valid=-count, invalid=count)
            self._tally.count_input(self.name, 0, count)


def run_validate(source: Source, options: Options) -> Report:
    formats = formats_for(options, options["profile"])
    with Run("validate", options, source) as run:
        run.report.strict = options["strict"]
        inputs = run.open_inputs(formats)
        # The name of the first input in each format.
        firsts: dict[Format, str | None] = {}
        batches = inputs.batches(source, defers_pages=True)
        links = _check_files(run, formats, run.outcomes(CheckTask(run, formats), batches, formats), firsts)
        if options["online"]:
            from .online import check_online

            check_online(links, inputs.fetcher, run, formats.context(options))
        else:
            for _ in links:
                pass
        report = run.report
        if (failure := first_failure(report)) and not report.read and len(report.unfinished) == len(report.by_key):
            raise failure
        if options["profile"] and firsts and not any(format.variant for format in firsts):
            suited = next(name for name, format in formats.by_name.items() if format.variant)
            why = f"the profile {options['profile']} is for {suited}, and no input is in that format"
            run.tally.add([Note(Code.NOT_CHECKED, None, why)], next(iter(firsts.values())))
    return report


def _check_files(
    run: Run, formats: Formats, outcomes: Iterator[tuple[Origin, Checked]], firsts: dict[Format, str | None]
) -> Iterator[tuple[CheckedFile, Links]]:
    titles = TitleCheck(run.tally, Code.DOUBTFUL_VALUE)
    for origin, batches in groupby(outcomes, key=itemgetter(0)):
        file, totals, notes = CheckedFile(origin.name, run.tally), Totals(), Notes()
        for _, checked in batches:
            for fault in totals.add(checked.totals):
                run.tally.add([fault], origin.name)
            titles.add(origin.name, checked.titles)
            file.valid += checked.valid
            yield from ((file, links) for links in checked.links)
        if totals.size:
            firsts.setdefault(formats.of(origin), origin.name)
            formats.of(origin).rules.check_file(origin, totals, notes)
        if totals.is_unreadable:
            file.invalidate(file.valid)
        run.tally.add(notes, origin.name)
    titles.finish()


class CheckTask(BatchTask[Checked]):
    def __init__(self, run: Run, formats: Formats) -> None:
        super().__init__(run)
        self.formats = formats

    def handle(self, batch: Batch, tally: Tally, gathered: Gathered) -> Checked:
        origin, format = batch.origin, self.formats.of(batch.origin)
        scope = _scope_of(origin, self.options) if format.rules.is_submitted else None
        size = batch.input_size if isinstance(batch, XmlBatch) else len(batch.data)
        totals, titles, links = Totals(size, has_errors=bool(batch.problem)), Titles(), []
        valid = invalid = 0
        for records in read_batch(batch, self.formats, self.options):
            if origin.is_listing:
                # The entries of an index are checked as pages.
                records = [
                    each
                    if origin.kind == "index" and isinstance(each.item, Page)
                    else as_listing(each, origin.kind != "index")
                    for each in records
                ]
            for record in records:
                if record.is_private:
                    record.name, record.item = record.label, None
            normalize_all(records)
            titles.add_records(records)
            for record in records:
                item, faults = record.item, self._faults_of(record, origin, format.rules, scope, totals)
                is_valid = not any(each.code.is_fault and each.code.severity == "error" for each in faults)
                totals.has_errors |= not is_valid
                tally.add(faults, origin.name, record.line, record.label)
                if isinstance(item, Video | Damaged):
                    valid += is_valid
                    invalid += not is_valid
                if isinstance(item, Video) and self.counts_fields:
                    _count_fields(item, faults, tally.report)
                if isinstance(item, Video) and self.options["online"]:
                    urls = tuple(getattr(item, name) for name in URL_FIELDS)
                    links.append(Links(urls, record.label, record.line, is_valid))
        invalid += totals.unread
        tally.videos.update(read=valid + invalid, valid=valid, invalid=invalid)
        tally.count_input(batch.counted_input, valid + invalid, invalid)
        return Checked(totals, links, titles, valid)

    def _faults_of(self, record: Record, origin: Origin, rules: Rules, scope: str | None, totals: Totals) -> list[Note]:
        rules.inspect(record, origin, totals)
        faults = []
        for note in record.notes:
            if fault := rules.fault_in_source(note, record):
                faults.append(fault)
                totals.is_unreadable |= rules.spoils_file(note, fault, record, origin)
        item = record.item
        notes = Notes(record.notes.context)
        if isinstance(item, Video | Page) and item.page_url:
            totals.hosts.add(host_of(item.page_url))
            if scope and not is_in_folder(item.page_url, scope):
                why = f"The URL is not under {scope}, the folder of its sitemap"
                notes.add(Code.URL_NOT_ALLOWED, "page_url", why, item.page_url)
        if isinstance(item, Video):
            rules.check_video(item, record.notes, notes)
            self._check_video(item, notes)
            # A reader may have noted a signed URL too.
            signed = {note.field for note in notes if note.code is Code.SIGNED_URL}
            faults = [fault for fault in faults if not (fault.code is Code.SIGNED_URL and fault.field in signed)]
        return faults + [fault for note in notes if (fault := rules.fault_for(note))]

    def _check_video(self, video: Video, notes: Notes) -> None:
        """Check the rules that are the same in every format."""
        if video.noindex:
            notes.add(Code.VIDEO_UNAVAILABLE, "noindex", "its page is marked noindex")
        if video.expires and has_passed(video.expires, notes.context):
            notes.add(Code.VIDEO_EXPIRED, "expires", None, video.expires)
        for name in URL_FIELDS[1:]:
            if (url := getattr(video, name)) and expires(url):
                notes.add(Code.SIGNED_URL, name, None, url)
        if url := video.content_url:
            ending = extension_of(url)
            if ending in _UNLISTED_ENDINGS or (ending not in GOOGLE_ENDINGS and video.mime_type in _UNLISTED_TYPES):
                why = "Google does not list this file type as supported. Give one that it does, such as MP4 or M3U8"
                notes.add(Code.DOUBTFUL_VALUE, "content_url", why, url)
        if (ending := extension_of(video.thumbnail_url or "")) in IMAGE_ENDINGS and ending not in THUMBNAIL_ENDINGS:
            why = f"Google does not take this image type. Use one of {', '.join(THUMBNAIL_ENDINGS)}"
            notes.add(Code.DOUBTFUL_VALUE, "thumbnail_url", why, video.thumbnail_url)
        if is_too_small(video.thumbnail_width, video.thumbnail_height):
            notes.add(Code.THUMBNAIL_TOO_SMALL, "thumbnail_url", None, video.thumbnail_url)


def _scope_of(origin: Origin, options: Options) -> str | None:
    """The folder that a sitemap's URLs must be in. A staging copy is judged only if its public URL is given."""
    if not (url := options["sitemap_url"]):
        return None
    if origin.listed_as and not origin.fetched and is_url(origin.listed_as):
        url = origin.listed_as
    return folder_of(url)


def _count_fields(video: Video, faults: list[Note], report: Report) -> None:
    fates = dict.fromkeys(shape_of(video), "kept")
    for fault in faults:
        if (name := (fault.field or "").partition(".")[0]) and fates.get(name) != "lost":
            fates[name] = "lost" if fault.code.severity == "error" else "changed"
    report.fields.update(fates.items())
