"""The contest site: `judge serve`.

All that it knows is in memory, so most pages touch no file. Each change is committed to the store first.
The event loop only reads that state; threads change it, while they hold the `SharedStore`.

`site.py` joins the parts. `pages/` has the routes, and `guarding.py` guards them.
"""
