"""The style sheets and the script. Their address changes with them, so browsers may keep them."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from judge.base.blob import digest_of
from judge.statement.typesetter import TEMPLATES

_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_PATHS = (*sorted(Path(__file__).with_name("static").iterdir()), TEMPLATES / "statement.css")
_ASSETS = {path.name: (path.read_bytes(), _TYPES[path.suffix]) for path in _PATHS}
ASSETS_VERSION = digest_of(*(content for content, _ in _ASSETS.values()))[:12]


async def asset(request: Request) -> Response:
    if request.path_params["name"] not in _ASSETS:
        return Response(status_code=404)
    content, kind = _ASSETS[request.path_params["name"]]
    return Response(
        content, media_type=kind, headers={"Cache-Control": "public, max-age=31536000, immutable"}
    )
