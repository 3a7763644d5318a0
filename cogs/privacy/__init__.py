"""Downloading and deleting one's data, and sweeping away what is no longer needed."""
