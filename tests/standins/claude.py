"""A strict stand-in for Claude's Messages API, on loopback.

    with ClaudeStandIn() as claude:  # give Voyager `claude.environment`
        claude.script(Reply("Let me look.", call("get_trip")), Reply("All is well."))

A script's entry is a `Reply`, an `Error`, a `Recorded`, or a function of the request's body that returns one.
Voyager repeats a broken stream once, and the SDK an `Error` twice, so set `always` to make a turn fail.
Leaving the block fails the test if a request broke the API's rules (see `rejections`).
"""

import json
import re
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from itertools import accumulate, count

from tests.standins import claude_rules as rules
from tests.standins.listening import Listener

KEY = "stand-in-key"
LOOK_BACK = 20
MIN_CACHED_TOKENS = 512
_SEARCH_IDS = count(1)


def call(tool, /, **arguments):
    return {"type": "tool_use", "name": tool, "input": arguments}


def searched(query, found=(), *, error=None):
    """Claude's own web search and its result, to unpack into a `Reply`. `found` holds URLs.

    To put a search off, as the API does beside a tool call or at a pause, send the two in separate replies.
    """
    asked = {"type": "server_tool_use", "id": f"srvtoolu_{next(_SEARCH_IDS)}", "name": "web_search"}
    pages = [
        {"type": "web_search_result", "url": url, "title": f"About {query}", "page_age": None}
        | {"encrypted_content": rules.digest(url)}
        for url in found
    ]
    content = {"type": "web_search_tool_result_error", "error_code": error} if error else pages
    result = {"type": "web_search_tool_result", "tool_use_id": asked["id"], "content": content}
    return asked | {"input": {"query": query}}, result


def cited(text, url, quote):
    citation = {"type": "web_search_result_location", "url": url, "title": None, "cited_text": quote}
    return {"type": "text", "text": text, "citations": [citation | {"encrypted_index": rules.digest(url)}]}


def results_in(body):
    """The tool results that a request ends on, parsed, each with `is_error`."""
    return [
        {**json.loads(block["content"]), "is_error": block.get("is_error", False)}
        for block in rules.merged(body["messages"])[-1]["content"]
        if block["type"] == "tool_result"
    ]


class Reply:
    """Text and calls, after a thinking block with a signature and, as by default in the API, no text.

    `pause` is the seconds between frames. `hold`, a `threading.Event`, keeps the stream open after its
    content until set. `fault` ends it there: "cut" cleanly, "reset" abruptly, or else with that error event.
    """

    def __init__(self, *parts, stop=None, thinking="", pause=0, hold=None, fault=None):
        self.blocks = [{"type": "text", "text": part} if isinstance(part, str) else part for part in parts]
        calls = any(block["type"] == "tool_use" for block in self.blocks)
        self.stop = stop or ("tool_use" if calls else "end_turn")
        self.thinking, self.pause, self.hold, self.fault = thinking, pause, hold, fault


@dataclass
class Error:
    status: int = 529
    kind: str = "overloaded_error"
    message: str = "Overloaded"
    headers: dict = field(default_factory=lambda: {"retry-after-ms": "1"})


@dataclass
class Recorded:
    body: bytes


class ClaudeStandIn:
    def __init__(self):
        self.requests = []  # the bodies that were accepted
        self.usages = []  # for each `Reply`; a token here is four characters
        self.rejections = []
        self.context_tokens = rules.CONTEXT_TOKENS
        self.web_search_enabled = True  # for the organisation
        self.always = Error(500, "api_error", "The stand-in's script has run out.")
        self._script = deque()
        self._cached = set()
        self._ids = count(1)
        self._paused = []  # the last blocks of replies that may be resumed
        self.closing = threading.Event()
        self._server = Listener(_Handler, self)
        self.url = self._server.url
        self.environment = {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": self.url}

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self._server.stop()
        assert not self.rejections, f"Claude would have refused: {self.rejections}"

    def script(self, *entries):
        self._script.extend(entries)

    def answer(self, headers, raw):
        if headers.get("authorization") != f"Bearer {KEY}":
            return None, Error(401, "authentication_error", "invalid bearer token")
        try:
            rules.require(len(raw) <= rules.MAX_BYTES, "Request too large", 413, "request_too_large")
            rules.require(headers.get("anthropic-version"), "anthropic-version: header is required")
            body = json.loads(raw)
            rules.check(body, paused=self._paused, context_tokens=self.context_tokens)
        except rules.Rejected as rejected:
            self.rejections.append(str(rejected))
            return None, Error(rejected.status, rejected.kind, str(rejected))
        if rules.web_search_in(body) and not self.web_search_enabled:
            return None, Error(
                400, "invalid_request_error", "Web search is not enabled for this organization."
            )
        self.requests.append(body)
        entry = self._script.popleft() if self._script else self.always
        entry = entry(body) if callable(entry) else entry
        if isinstance(entry, Reply) and entry.stop in ("pause_turn", "compaction"):
            self._paused += entry.blocks[-1:]
        return body, entry

    def frames(self, body, reply):
        """A reply's events, up to the end of its content, and those that close it."""
        blocks = list(reply.blocks)
        if reply.thinking is not None:
            signature = rules.sign(body, body["messages"], reply.thinking)
            blocks.insert(0, {"type": "thinking", "thinking": reply.thinking, "signature": signature})
        usage = self._usage(body) | {"output_tokens": len(json.dumps(blocks)) // 4}
        self.usages.append(usage)
        message = {"id": f"msg_{next(self._ids)}", "type": "message", "role": "assistant", "content": []}
        message |= {"model": body["model"], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
        if searches := sum(isinstance(block.get("content"), list) for block in blocks):
            usage["server_tool_use"] = {"web_search_requests": searches, "web_fetch_requests": 0}
        content = [{"type": "message_start", "message": message}, {"type": "ping"}]
        for index, block in enumerate(blocks):
            empty, deltas = self._pieces(block)
            content.append({"type": "content_block_start", "index": index, "content_block": empty})
            content += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
            content.append({"type": "content_block_stop", "index": index})
        ending = {"type": "message_delta", "delta": {"stop_reason": reply.stop}, "usage": usage}
        return content, [ending, {"type": "message_stop"}]

    def _pieces(self, block):
        if block["type"] == "text":
            words = re.findall(r"\S+\s*|\s+", block["text"])
            deltas = [{"type": "citations_delta", "citation": each} for each in block.get("citations", ())]
            deltas += [{"type": "text_delta", "text": word} for word in words]
            return {"type": "text", "text": ""}, deltas
        if block["type"] == "web_search_tool_result":
            return block, []
        if block["type"] == "thinking":
            return block | {"thinking": "", "signature": ""}, [
                {"type": "thinking_delta", "thinking": block["thinking"]},
                {"type": "signature_delta", "signature": block["signature"]},
            ]
        text = block["input"] if isinstance(block["input"], str) else json.dumps(block["input"])
        parts = re.findall(".{1,24}", text) if block["input"] else [""]
        empty = {"id": f"toolu_{next(self._ids)}", **block, "input": {}, "caller": {"type": "direct"}}
        return empty, [{"type": "input_json_delta", "partial_json": part} for part in parts]

    def _usage(self, body):
        """A prefix is read from the cache only if a marker wrote it, in the same key order."""
        parts = rules.cacheable(body)
        texts = list(map(rules.text_of, parts))
        sizes = list(accumulate(len(text) // 4 for text in texts))
        first_message = len(body.get("tools", [])) + len(rules.blocks_of(body.get("system", [])))
        texts[first_message] += json.dumps([body.get("tool_choice"), body.get("thinking")])
        keys = list(accumulate(texts, lambda key, text: rules.digest([key, text]), initial=body["model"]))[1:]
        marks = [index for index, part in enumerate(parts) if part.get("cache_control")]
        marks += [len(parts) - 1] if body.get("cache_control") else []
        marks = [mark for mark in marks if sizes[mark] >= MIN_CACHED_TOKENS]
        near = {index for mark in marks for index in range(max(0, mark - LOOK_BACK + 1), mark + 1)}
        read = max((sizes[index] for index in near if keys[index] in self._cached), default=0)
        covered = max((sizes[mark] for mark in marks), default=0)
        self._cached.update(keys[mark] for mark in marks)
        return {
            "input_tokens": sizes[-1] - covered,
            "cache_creation_input_tokens": covered - read,
            "cache_read_input_tokens": read,
        }


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def do_POST(self):
        raw = self.rfile.read(int(self.headers["content-length"]))
        if self.path == "/v1/messages":
            body, entry = self.server.standin.answer(self.headers, raw)
        else:
            body, entry = None, Error(404, "not_found_error", "Not found")
        with suppress(ConnectionError):  # Stop hangs up mid-stream.
            if isinstance(entry, Error):
                self._begin(entry.status, "application/json", entry.headers)
                self._chunk(json.dumps(_error(entry.kind, entry.message)).encode())
            else:
                self._begin(200, "text/event-stream", {})
                if isinstance(entry, Recorded):
                    self._chunk(entry.body)
                else:
                    self._stream(body, entry)
            if getattr(entry, "fault", None) != "reset":
                self.wfile.write(b"0\r\n\r\n")

    def _stream(self, body, reply):
        standin = self.server.standin
        content, ending = standin.frames(body, reply)
        for frame in content:
            self._frame(frame)
            standin.closing.wait(reply.pause)
        while reply.hold and not reply.hold.wait(0.01) and not standin.closing.is_set():
            pass
        if reply.fault:
            ending = [] if reply.fault in ("cut", "reset") else [_error(reply.fault, "The stream failed.")]
        for frame in ending:
            self._frame(frame)

    def _begin(self, status, content_type, headers):
        self.send_response(status)
        fixed = {"content-type": content_type, "transfer-encoding": "chunked", "connection": "close"}
        for name, value in (fixed | headers).items():
            self.send_header(name, value)
        self.end_headers()

    def _frame(self, event):
        self._chunk(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def _chunk(self, data):
        if data:
            self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))


def _error(kind, message):
    return {"type": "error", "error": {"type": kind, "message": message}}
