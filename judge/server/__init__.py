"""The contest site and the Judge0 API. They need the extra `serve`."""
