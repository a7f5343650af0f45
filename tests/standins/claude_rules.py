"""What the Messages API refuses, as documented. Nothing here was checked against the live API."""

import hashlib
import json
import re
from itertools import groupby

MAX_OUTPUT_TOKENS = 128_000
CONTEXT_TOKENS = 1_000_000
MAX_BYTES = 32 * 1024 * 1024
MODELS = {
    f"claude-{name}"
    for name in ("opus-5-6", "sonnet-5-6", "haiku-5-5", "fable-5-2", "opus-5-5", "sonnet-5-5", "opus-5")
}
FORCEABLE = {"claude-haiku-5-5", "claude-opus-5"}  # and these alone can have thinking off
FIELDS = {
    *("model", "max_tokens", "messages", "system", "tools", "tool_choice", "thinking", "stream", "metadata"),
    *("cache_control", "output_config", "stop_sequences", "service_tier", "speed", "inference_geo"),
}
BLOCK_FIELDS = {
    "text": {"text", "citations"},
    "thinking": {"thinking", "signature"},
    "redacted_thinking": {"data"},
    "tool_use": {"id", "name", "input", "caller"},
    "tool_result": {"tool_use_id", "content", "is_error"},
    "server_tool_use": {"id", "name", "input", "caller"},
    "web_search_tool_result": {"tool_use_id", "content", "caller"},
}
WEB_SEARCH_FIELDS = {
    *("type", "name", "max_uses", "allowed_callers", "allowed_domains", "blocked_domains", "user_location"),
    *("response_inclusion", "cache_control"),
}
NOT_IN_STRICT = {
    *("oneOf", "not", "nullable", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
    *("multipleOf", "minLength", "maxLength", "maxItems"),
}
MISMATCH = "Invalid `signature` in `thinking` block. The block is bound to a different conversation."


class Rejected(Exception):
    def __init__(self, message, status=400, kind="invalid_request_error"):
        super().__init__(message)
        self.status, self.kind = status, kind


def require(condition, message, *details):
    if not condition:
        raise Rejected(message, *details)


def check(body, *, paused=(), context_tokens=CONTEXT_TOKENS):
    """Raise `Rejected` for a request that Claude would refuse. It may end on a block in `paused`."""
    _check_parameters(body)
    tokens = sum(len(text_of(part)) // 4 for part in cacheable(body))
    require(tokens <= context_tokens, f"prompt is too long: {tokens} tokens > {context_tokens} maximum")
    _check_tools(body.get("tools", []))
    if shape := body.get("output_config", {}).get("format"):
        require(shape.get("type") == "json_schema", "output_config.format.type: must be json_schema")
        _check_tools([{"name": "format", "strict": True, "input_schema": shape["schema"]}])
    messages = merged(body["messages"])
    last = messages[-1]["content"][-1]
    resuming = last in paused or {key: last[key] for key in last if key != "caller"} in paused
    require(messages[-1]["role"] != "assistant" or resuming, "This model does not support prefill.")
    _check_roles(messages)
    for message in [{"role": "system", "content": blocks_of(body.get("system", []))}, *messages]:
        for block in message["content"]:
            _check_block(message["role"], block)
    _check_tool_results(messages)
    _check_searches(body, messages)
    _check_markers(body)
    _check_thinking(body)


def blocks_of(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def merged(messages):
    return [
        {"role": role, "content": [block for message in run for block in blocks_of(message["content"])]}
        for role, run in groupby(messages, lambda message: message["role"])
    ]


def sign(body, messages, thought):
    """For thinking in the reply to `messages`: its own digest, and that of the thinking before it."""
    *_, prefix = _prefixes(body, messages)
    earlier = [block for message in messages for block in _thinking_in(message)]
    return f"{digest([prefix, thought])}.{earlier[-1]['signature'].partition('.')[0] if earlier else ''}"


def _prefixes(body, messages):
    """The digest of all that comes before each message, and then of everything, thinking apart."""
    system = [_unmarked(block) for block in blocks_of(body.get("system", []))]
    prefix = digest([system, [_unmarked(tool) for tool in body.get("tools", [])]])
    for message in messages:
        yield prefix
        for block in blocks_of(message["content"]):
            if block["type"] != "thinking":
                prefix = digest([prefix, message["role"], _unmarked(block)])
    yield prefix


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def text_of(part):
    """What is counted and cached of a tool or a block. A token here is four characters of it."""
    return json.dumps(_unmarked(part), ensure_ascii=False, separators=(",", ":"))


def _unmarked(block):
    return {key: value for key, value in block.items() if key != "cache_control"}


def _thinking_in(message):
    return [block for block in blocks_of(message["content"]) if block["type"] == "thinking"]


def _check_parameters(body):
    for name in ("model", "max_tokens", "messages"):
        require(body.get(name), f"{name}: Field required")
    require(body["model"] in MODELS, f"model: {body['model']}", 404, "not_found_error")
    require(not body.keys() - FIELDS, f"{sorted(body.keys() - FIELDS)}: Extra inputs are not permitted")
    require(body["max_tokens"] <= MAX_OUTPUT_TOKENS, "max_tokens: over this model's limit")
    require(all(message["content"] for message in body["messages"]), "messages: content must not be empty")
    thinking, choice = body.get("thinking", {}).get("type"), body.get("tool_choice", {}).get("type")
    require(thinking != "enabled", "thinking.type: enabled is not supported")
    if body["model"] not in FORCEABLE:
        require(thinking != "disabled", "thinking.type: disabled is not supported")
        require(choice not in ("any", "tool"), "tool_choice: this model can't be made to use a tool")


def _check_roles(messages):
    roles = [None, *(message["role"] for message in messages), None]
    for before, role, after in zip(roles, roles[1:], roles[2:], strict=False):
        require(role in ("user", "assistant", "system"), f"Unexpected role {role}")
        require(role != "system" or (before == "user" and after != "user"), "Misplaced system message")


def _check_block(role, block):
    kind = block["type"]
    require(kind != "document" or role == "user", "document blocks belong in user messages")
    require(kind not in ("tool_use", "thinking") or role == "assistant", f"{kind} belongs to the assistant")
    require(kind != "tool_result" or role == "user", "tool_result belongs in user messages")
    if kind in BLOCK_FIELDS:
        extra = block.keys() - BLOCK_FIELDS[kind] - {"type", "cache_control"}
        require(not extra, f"{kind}.{sorted(extra)}: Extra inputs are not permitted")
    if kind == "text":
        require(block["text"].strip(), "text content blocks must contain non-whitespace text")
        require(role == "assistant" or not block.get("citations"), "citations are not allowed here")


def _check_tool_results(messages):
    seen, awaited = set(), []
    for message in messages:
        content = message["content"]
        results = [block["tool_use_id"] for block in content if block["type"] == "tool_result"]
        require(sorted(results) == sorted(awaited), "Each tool_use needs one tool_result in the next message")
        leading = content[: len(results)]
        require(all(block["type"] == "tool_result" for block in leading), "tool_result blocks come first")
        awaited = [block["id"] for block in content if block["type"] == "tool_use"]
        require(len(seen | set(awaited)) == len(seen) + len(awaited), "tool_use ids must be unique")
        seen.update(awaited)
    require(not awaited, "Each tool_use needs one tool_result in the next message")


def web_search_in(body):
    return next((tool for tool in body.get("tools", []) if tool.get("type") == "web_search_20260318"), None)


def _check_searches(body, messages):
    """A search may wait for its result only while its turn is open: past tool results, and nothing else."""
    waiting = set()
    for message in messages:
        for block in message["content"]:
            if block["type"] == "server_tool_use":
                waiting.add(block["id"])
            elif block["type"] == "web_search_tool_result":
                require(block["tool_use_id"] in waiting, "messages: a search result has no server_tool_use")
                waiting.remove(block["tool_use_id"])
                for page in block["content"] if isinstance(block["content"], list) else ():
                    require(page.get("encrypted_content") == digest(page["url"]), "Invalid encrypted_content")
            elif message["role"] == "user" and block["type"] != "tool_result":
                require(not waiting, "messages: web_search tool use was found without a corresponding result")
            for citation in block.get("citations") or ():
                require(citation.get("encrypted_index") == digest(citation["url"]), "Invalid encrypted_index")
    require(not waiting or web_search_in(body), "messages: a search is waiting, but its tool has gone")


def cacheable(body):
    """Everything in a request, in the order in which it is cached."""
    contents = (block for message in body["messages"] for block in blocks_of(message["content"]))
    return [*body.get("tools", []), *blocks_of(body.get("system", [])), *contents]


def _check_markers(body):
    marked = [part for part in [*cacheable(body), body] if part.get("cache_control")]
    require(len(marked) <= 4, "A maximum of 4 blocks with cache_control may be provided")
    require(
        all(part.get("type") != "thinking" for part in marked), "cache_control is not allowed on thinking"
    )
    lifetimes = [part["cache_control"].get("ttl", "5m") for part in marked]
    require(lifetimes == sorted(lifetimes), "A 1h cache_control must not follow a 5m one")


def _check_thinking(body):
    previous = None  # What came before the first may have been dropped.
    for message, prefix in zip(body["messages"], _prefixes(body, body["messages"]), strict=False):
        for block in _thinking_in(message):
            own, _, follows = block["signature"].partition(".")
            require(own == digest([prefix, block["thinking"]]) and previous in (None, follows), MISMATCH)
            previous = own


def _check_tools(tools):
    names = [tool["name"] for tool in tools]
    require(len(set(names)) == len(names), "tools: Tool names must be unique")
    for tool in tools:
        require(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", tool["name"]), "tools: invalid name")
        if tool.get("type") == "web_search_20260318":
            require(tool["name"] == "web_search" and tool.keys() <= WEB_SEARCH_FIELDS, "tools: invalid field")
            require(tool.get("max_uses", 1) > 0, "max_uses: must be greater than 0")
            continue
        require(tool.get("input_schema", {}).get("type") == "object", "input_schema: must be an object")
    strict = [tool["input_schema"] for tool in tools if tool.get("strict")]
    schemas = [part for schema in strict for part in _walk(schema, schema)]
    fields = [(name in each.get("required", ()), field) for each in schemas for name, field in _fields(each)]
    require(len(strict) <= 20, "Too many strict tools")
    require(sum(not required for required, _ in fields) <= 24, "Too many optional parameters")
    unions = sum("anyOf" in field or isinstance(field.get("type"), list) for _, field in fields)
    require(unions <= 16, "Too many union-typed parameters")
    for schema in schemas:
        require(not schema.keys() & NOT_IN_STRICT, "This keyword is not supported in a strict tool")
        require(schema.get("minItems", 0) <= 1, "minItems must be 0 or 1 in a strict tool")
        closed = schema.get("additionalProperties") is False
        require(schema.get("type") != "object" or closed, "additionalProperties must be false")


def _fields(schema):
    return schema.get("properties", {}).items()


def _walk(schema, root, path=()):
    if reference := schema.get("$ref"):
        require(reference.startswith("#/$defs/") and reference not in path, "External or recursive $ref")
        yield from _walk(root["$defs"][reference.removeprefix("#/$defs/")], root, (*path, reference))
        return
    yield schema
    parts = [field for _, field in _fields(schema)] + schema.get("anyOf", []) + schema.get("allOf", [])
    for part in parts + ([schema["items"]] if "items" in schema else []):
        yield from _walk(part, root, path)
