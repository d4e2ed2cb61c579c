"""`judge api`: the HTTP API of Judge0 1.13.1, and a route that grades a source on a served problem."""
