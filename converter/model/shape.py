"""The earlier place of `shape_of`."""

from .fields import shape_of as shape_of
