"""The routes. Each module lists its own in PAGES, with who may use them."""
