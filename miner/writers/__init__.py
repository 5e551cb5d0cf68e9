"""Rows as CSV, JSON and Parquet, in files that are written whole or not at all."""
