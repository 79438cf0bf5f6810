"""The user's own rows."""

import pytest
import vidcross
from msgspec.structs import replace
from support import SAMPLES, codes, feed, item, node, read_one, save, url, urlset
from vidcross.tables.check import check_complete
from vidcross.tables.load import own_table

XMLNS = 'xmlns:x="https://acme.example/ns"'
NAMESPACE = '[namespaces]\nacme = "https://acme.example/ns"\n'


def test_the_sample_mapping():
    document = feed(item('<x:views>1,204</x:views><x:access tier="members"/>'), xmlns=XMLNS)
    assert "node-unmapped" in codes(read_one(document)[1])
    video, report = read_one(document, mapping=SAMPLES / "acme.toml")
    assert video.view_count == 1204
    assert video.requires_subscription is True
    assert not report.losses


def test_a_users_row_wins(tmp_path):
    table = save(tmp_path / "my.toml", NAMESPACE + '[[item]]\nfield = "title"\npath = "acme:headline"')
    assert read_one(feed(item("<x:headline>Mine</x:headline>"), xmlns=XMLNS), mapping=table)[0].title == "Mine"


@pytest.mark.parametrize(
    ("name", "scope", "path", "document"),
    [
        ("sitemap", "video", "acme:plays", urlset(url(f"<x:plays {XMLNS}>5</x:plays>"))),
        ("schemaorg", "video", "stats/plays", node(stats={"plays": 5})),
        ("csv", "column", "Plays so far", "title,plays so far\nTitle,5\n"),
        ("mrss", "content", "@plays", feed(item()).replace("medium=", 'plays="5" medium=')),
    ],
)
def test_rows_for_each_format(tmp_path, name, scope, path, document):
    rows = f'format = "{name}"\n{NAMESPACE}[[{scope}]]\nfield = "view_count"\npath = "{path}"'
    assert read_one(document, mapping=save(tmp_path / "my.toml", rows))[0].view_count == 5


def test_a_feed_with_no_media_rss_at_all(tmp_path):
    rows = 'item = [{ field = "content_url", path = "url" }, { field = "thumbnail_url", path = "image" }]'
    document = feed("<item><url>https://a.example/v.mp4</url><image>https://a.example/t.jpg</image></item>")
    video, _ = read_one(document, mapping=save(tmp_path / "my.toml", rows))
    assert video.content_url == "https://a.example/v.mp4"
    assert video.thumbnail_url == "https://a.example/t.jpg"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("[[item]\n", "line 1"),
        ("", "no rows"),
        ('format = "atom"', "format must be one of"),
        ('item = [{ field = "veiw_count", path = "a" }]', "did you mean 'view_count'"),
        ('item = [{ field = "title" }]', "path"),
        ('item = [{ field = "title", path = "a", colour = 1 }]', "colour"),
        ('item = [{ field = "title", path = "acme:a" }]', "prefix 'acme' is not declared"),
        ('item = [{ field = "title", path = "a[1]" }]', "a path is names"),
        ('item = [{ field = "view_count", path = "a", codec = "date" }]', "does not suit view_count"),
        ('item = [{ field = "title", path = "a", codec = "os.system" }]', "does not suit title"),
        ('item = [{ field = "title", path = "a", hook = "os:system" }]', "only vidcross's own tables"),
        ('item = [{ field = "live", path = "a", values = { x = "perhaps" } }]', "expected true or false"),
        ('item = [{ field = "prices.amount", path = "a" }]', "needs a row that maps prices"),
        ('item = [{ path = "a" }]', "names no field"),
        ('item = [{ path = "a", gather = "things" }]', "gather takes an element"),
        ('item = [{ field = "channel.title", path = "a" }]', "are those of a video"),
        ('item = [{ field = "title", path = "a", implies = { tags = "x" } }]', "implies takes simple fields"),
        ('video = [{ field = "title", path = "a" }]', r"no \[\[video\]\] rows"),
    ],
)
def test_a_wrong_table_says_what_is_wrong(tmp_path, table, message):
    with pytest.raises(vidcross.UsageError, match=f"my.toml.*{message}"):
        read_one(feed(item()), mapping=save(tmp_path / "my.toml", table))


def test_a_field_that_a_table_neither_maps_nor_declines_is_an_error():
    table = own_table("sitemap")
    declined = {name: why for name, why in table.declined.items() if name != "captions"}
    with pytest.raises(vidcross.UsageError, match="neither mapped nor declined: captions"):
        check_complete(replace(table, declined=declined), "sitemap.toml")
