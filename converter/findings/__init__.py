"""Findings: their codes, how they are gathered for one record, and the report that sums them."""
