"""Bytes and text, files, the cache, archives and the console. Nothing here knows of judging."""
