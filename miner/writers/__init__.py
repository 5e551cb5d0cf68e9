"""Rows as CSV, JSON and Parquet, in files that are written whole or not at all."""

import re

OBEYED = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
"""What a terminal would act on: controls but tab and line feed, and marks that reorder text."""
