"""Takes batches through their stages, here or in worker processes."""
