"""What a URL's ending and a media type say about a file."""

# Compiled with mypyc, within the limits that docs/architecture.md lists.

# The file types that Google Search lists as supported.
GOOGLE_ENDINGS = frozenset(
    "3gp 3g2 asf avi divx m2v m3u m3u8 m4v mkv mov mp4 mpeg mpg ogv qvt ram rm vob webm wmv xap".split()
)
VIDEO_ENDINGS = GOOGLE_ENDINGS | {"flv", "f4v", "f4m", "mpd", "ts", "m2ts", "mts", "mxf", "qt", "asx"}
# The image formats that Google takes as thumbnails, and the least width and height.
THUMBNAIL_ENDINGS = ("bmp", "gif", "jpeg", "jpg", "png", "webp", "svg", "avif")
SMALLEST_THUMBNAIL = (60, 30)
IMAGE_ENDINGS = frozenset({*THUMBNAIL_ENDINGS, "tif", "tiff", "ico"})
PLAYER_ENDINGS = frozenset({"swf", "html", "htm"})
PLAYER_TYPES = ("application/x-shockwave-flash", "text/html", "application/xhtml+xml")


def is_too_small(width: int | None, height: int | None) -> bool:
    """True if Google would not take a thumbnail of this size. A size that is not known passes."""
    least_width, least_height = SMALLEST_THUMBNAIL
    return 0 < (width or 0) < least_width or 0 < (height or 0) < least_height
