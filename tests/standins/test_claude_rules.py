"""The stand-in is only worth testing against if it refuses what Claude would."""

import copy
import json

import pytest

from tests.standins import claude_rules as rules
from tests.standins.claude import KEY, ClaudeStandIn, Reply

MARKER = {"type": "ephemeral"}
CLOSED = {"type": "object", "additionalProperties": False}


def text(words, **more):
    return {"type": "text", "text": words, **more}


def conversation():
    """Three signed rounds of tool use: the assistant's messages are 1, 3 and 5."""
    body = {
        "model": "claude-sonnet-5-6",
        "max_tokens": 100,
        "system": [text("Be brief.")],
        "tools": [{"name": "look", "input_schema": {"type": "object"}}],
        "messages": [{"role": "user", "content": [text("Hello")]}],
    }
    for name in "abc":
        thinking = {"type": "thinking", "thinking": "", "signature": rules.sign(body, body["messages"], "")}
        use = {"type": "tool_use", "id": name, "name": "look", "input": {}}
        body["messages"] += [
            {"role": "assistant", "content": [thinking, use]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": name, "content": "ok"}]},
        ]
    return body


def content(body, index):
    return body["messages"][index]["content"]


def strict(**properties):
    return lambda body: body["tools"][0].update(strict=True, input_schema=CLOSED | {"properties": properties})


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda body: body.pop("max_tokens"), "Field required"),
        (lambda body: body.update(max_tokens=128_001), "limit"),
        (lambda body: body.update(model="claude-sonnet-4-20250514"), "model"),
        (lambda body: body.update(temperature=0), "Extra inputs"),
        (lambda body: body.update(thinking={"type": "enabled"}), "enabled"),
        (lambda body: body.update(thinking={"type": "disabled"}), "disabled"),
        (lambda body: body.update(tool_choice={"type": "any"}), "tool_choice"),
        (lambda body: content(body, 1).append({"type": "document"}), "document"),
        (lambda body: content(body, 0)[0].update(citations=[{}]), "citations"),
        (lambda body: body["messages"].append({"role": "assistant", "content": "So"}), "prefill"),
        (lambda body: body["messages"][-1].update(content="Go on"), "needs one tool_result"),
        (lambda body: content(body, -1)[0].update(tool_use_id="z"), "needs one tool_result"),
        (lambda body: content(body, -1).insert(0, text("Here")), "come first"),
        (lambda body: body["messages"].extend(copy.deepcopy(body["messages"][-2:])), "unique"),
        (lambda body: body["system"].append(text(" \n")), "non-whitespace"),
        (lambda body: content(body, 0).clear(), "must not be empty"),
        (lambda body: content(body, 1)[0].update(thinking="Altered"), "different conversation"),
        (lambda body: content(body, 3).pop(0), "different conversation"),
        (lambda body: content(body, 0)[0].update(text="Goodbye"), "different conversation"),
        (lambda body: body.update(system="Be wordy."), "different conversation"),
        (lambda body: body.pop("tools"), "different conversation"),
        (lambda body: body["messages"].insert(0, {"role": "system", "content": "Hi"}), "Misplaced"),
        (
            lambda body: body.update(system=[text("a", cache_control=MARKER)] * 4, cache_control=MARKER),
            "of 4",
        ),
        (lambda body: content(body, 1)[0].update(cache_control=MARKER), "not allowed on thinking"),
        (
            lambda body: body.update(
                system=[text("a", cache_control=MARKER)], cache_control=MARKER | {"ttl": "1h"}
            ),
            "must not follow",
        ),
        (lambda body: body["tools"][0].update(name="look up"), "invalid name"),
        (lambda body: body["tools"][0].update(input_schema={"type": "array"}), "must be an object"),
        (lambda body: body["tools"].append(body["tools"][0]), "unique"),
        (lambda body: body["tools"][0].update(strict=True), "additionalProperties"),
        (strict(nights={"type": "integer", "minimum": 1}), "not supported in a strict"),
        (strict(nights={"$ref": "elsewhere.json"}), "External"),
        (strict(**{f"field{number}": {"type": "string"} for number in range(25)}), "optional"),
        (strict(**{f"field{number}": {"type": ["string", "null"]} for number in range(17)}), "union"),
    ],
)
def test_it_refuses(spoil, reason):
    body = conversation()
    spoil(body)
    with pytest.raises(rules.Rejected, match=reason):
        rules.check(body)


@pytest.mark.parametrize("dropped", [(), (1,), (5,), (1, 3), (1, 3, 5)])
def test_thinking_may_be_dropped_from_either_end(dropped):
    body = conversation()
    for index in dropped:
        content(body, index).pop(0)
    claude = ClaudeStandIn()
    claude.always = Reply("Fine.")
    headers = {"authorization": f"Bearer {KEY}", "anthropic-version": "2026-10-21"}
    with claude:
        assert claude.answer(headers, json.dumps(body))[1] is claude.always


def test_a_rejection_fails_the_test_that_caused_it():
    with pytest.raises(AssertionError, match="anthropic-version"), ClaudeStandIn() as claude:
        claude.answer({"authorization": f"Bearer {KEY}"}, json.dumps(conversation()))
