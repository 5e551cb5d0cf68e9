"""Read-only questions about a source or a stored run."""
