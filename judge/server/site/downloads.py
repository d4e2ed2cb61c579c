"""Replies that the browser saves, and never shows."""

from urllib.parse import quote

from starlette.responses import Response, StreamingResponse

from judge.base.blob import Blob
from judge.server.site.refusal import not_found


def download(content: Blob | None, name: str, kind: str) -> Response:
    if content is None:
        raise not_found()
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}",
        "Content-Length": str(content.size),
    }
    return StreamingResponse(content.chunks(), media_type=kind, headers=headers)
