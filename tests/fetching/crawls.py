"""What the tests of fetching share."""

import vidcross
from support import node, page, page_list

XML = "application/xml"


def fetch(source, **options):
    report = vidcross.Report()
    try:
        return list(vidcross.read(source, report=report, **options)), report
    except vidcross.InputError:
        return [], report


def crawl(site, *pages, **options):
    return fetch(site.serve("/sitemap.xml", page_list(*pages), XML), crawl=True, **options)


def video_page(site, path):
    return site.serve(path, page(node(name=path)))


def names(videos):
    return [each.title for each in videos]
