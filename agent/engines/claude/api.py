"""The only module that touches the SDK. It takes over a second to import, so that is done in a thread."""

import re
from collections.abc import AsyncGenerator, Callable
from typing import Any

import anthropic
import httpx2
from anthropic.lib.streaming import AsyncMessageStreamManager
from anthropic.types import Message, RawMessageStreamEvent
from django.conf import settings
from pydantic_core import to_json

from agent.engines.claude import web_search
from agent.engines.claude.calls import Block, Call, Failure, Remedy

DEFAULT_BASE_URL = "https://api.anthropic.com"

BUSY = "Claude is too busy to answer just now."
CUT_OFF = "Claude's answer was cut off."
NO_CREDIT = "This server's Claude account has run out of credit or reached its spending limit."
TOO_LONG = "This conversation is too long for Claude."

_TLS = httpx2.create_ssl_context()  # reading the certificates can take 45 ms
_OF_SEARCHES = (web_search.CALL, web_search.RESULT)
_BY_STATUS = {
    401: "Claude didn't accept this server's API key. Whoever runs Voyager should check ANTHROPIC_API_KEY.",
    402: NO_CREDIT,
    403: "This server's API key isn't allowed to use that Claude model.",
    404: "Claude doesn't know that model. Whoever runs Voyager should check VOYAGER_MODEL.",
    529: BUSY,
}


async def stream(
    request: dict[str, Any], call: Call, before_search: Callable[[], None]
) -> AsyncGenerator[str | Block, None]:
    """Yield the reply's text as it comes, and each web search and its result, and fill in `call`.

    Raises `Failure` unless the reply is whole. `before_search` may raise one to hang up.
    """
    try:
        async with _client() as client, _events(client, request) as events:
            async for event in events:
                if event.type in ("message_start", "message_delta"):
                    call.usage = events.current_message_snapshot.usage.to_dict()
                    call.unreported = 0
                elif event.type == "input_json":
                    call.unreported += len(event.partial_json)
                elif event.type == "text":
                    call.unreported += len(event.text)
                    yield event.text
                elif event.type == "content_block_start" and event.content_block.type == web_search.CALL:
                    before_search()
                elif event.type == "content_block_stop" and event.content_block.type in _OF_SEARCHES:
                    yield event.content_block.to_dict()
                elif event.type == "message_stop":
                    call.content = [block.to_dict() for block in event.message.content]
                    call.stop_reason = event.message.stop_reason or ""
    except Exception as error:
        raise _failure(error, call) from None
    if not call.stop_reason:
        call.error = "ended early"
        raise Failure(CUT_OFF, Remedy.REPEAT)


def _failure(error: Exception, call: Call) -> Failure:
    if isinstance(error, Failure):
        return error
    if isinstance(error, anthropic.APIStatusError):
        call.error = f"{error.status_code} {error.error_code or error.type or 'error'}"
        return _refused(error)
    # A broken body raises whatever the parser meets: AssertionError, ValueError, a transport's error.
    call.error = type(error).__name__
    if isinstance(error, anthropic.APIConnectionError) and not call.usage:
        return Failure("Claude couldn't be reached.")
    return Failure(CUT_OFF, Remedy.REPEAT)


def _client() -> anthropic.AsyncAnthropic:
    # Both are explicit, or the SDK would look for a key and an address of its own.
    return anthropic.AsyncAnthropic(
        api_key=settings.ANTHROPIC_API_KEY,
        base_url=settings.ANTHROPIC_BASE_URL or DEFAULT_BASE_URL,
        http_client=anthropic.DefaultAsyncHttpxClient(verify=_TLS),
    )


def _events(client: anthropic.AsyncAnthropic, request: dict[str, Any]) -> AsyncMessageStreamManager[None]:
    """`messages.stream`, less its deep copy of the request, which would be held for as long as it streams."""
    sending = client.post(
        "/v1/messages",
        content=to_json(request | {"stream": True}),
        options={"headers": {"Content-Type": "application/json"}},
        cast_to=Message,
        stream=True,
        stream_cls=anthropic.AsyncStream[RawMessageStreamEvent],
    )
    return AsyncMessageStreamManager(sending)


def _refused(error: anthropic.APIStatusError) -> Failure:
    status = error.status_code
    if status == 200:
        # An error event in the stream, which the SDK doesn't retry.
        busy = error.type in ("overloaded_error", "rate_limit_error")
        return Failure(BUSY if busy else CUT_OFF, Remedy.REPEAT)
    if status == 429:
        return Failure(BUSY if "retry-after" in error.response.headers else NO_CREDIT)
    if status in (400, 413):
        return _rejected(status, str(error.api_message or ""))
    return Failure(_BY_STATUS.get(status, "Claude had a problem at its end."))


def _rejected(status: int, reason: str) -> Failure:
    """These have no error code, so the wording decides. If it changes, a retry still starts a sound epoch."""
    if status == 413 or re.search(r"too long|context (window|size|length|limit)", reason):
        return Failure(TOO_LONG, Remedy.NEW_EPOCH, spoils_history=True)
    if re.search(r"credit balance|usage limit", reason):
        return Failure(NO_CREDIT)
    if "retention" in reason:
        return Failure("This Claude model needs a data retention setting that this server's account lacks.")
    if re.search(r"(?i)web.search", reason) and not reason.startswith("messages"):
        return Failure("Claude can't search the web on this server's account.", Remedy.DROP_WEB_SEARCH)
    mismatch = re.search(r"bound to a different conversation|signature|thinking", reason)
    remedy = Remedy.DROP_THINKING if mismatch else None
    return Failure("Claude didn't accept the request.", remedy, spoils_history=True)
