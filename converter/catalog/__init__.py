"""All that a run has read. Every output, `diff` and `inject` is a view of it."""
