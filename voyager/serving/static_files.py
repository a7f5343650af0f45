"""Static files, with scripts and styles compressed as they are served, since no build step does it before."""

import gzip
from functools import lru_cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from servestatic.middleware import ServeStaticMiddleware


class CompressedStaticMiddleware(ServeStaticMiddleware):  # type: ignore[misc]
    @staticmethod
    async def aserve(static_file: Any, request: HttpRequest) -> Any:
        response: Any = await ServeStaticMiddleware.aserve(static_file, request)
        if not request.path.endswith((".css", ".js")):
            return response
        response["Vary"] = "Accept-Encoding"
        accepted = "gzip" in request.headers.get("Accept-Encoding", "")
        if not (accepted and request.method == "GET" and response.status_code == 200):
            return response
        return _compressed(b"".join([chunk async for chunk in response.streaming_content]), response)


def _compressed(content: bytes, plain: HttpResponseBase) -> HttpResponse:
    body = _gzipped(content)
    return HttpResponse(
        body, headers={**plain.headers, "Content-Encoding": "gzip", "Content-Length": str(len(body))}
    )


@lru_cache(maxsize=128)
def _gzipped(content: bytes) -> bytes:
    return gzip.compress(content, mtime=0)
