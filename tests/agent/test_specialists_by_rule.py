from agent.engines.base import ToolReply, ToolRequest
from agent.specialists.by_rule import RuleEngine

ASKED = ToolRequest("1", "search_guides", {})
BASICS = ToolReply(ToolRequest("2", "describe_place", {}), "Money: Euro")
FOUND = ToolReply(ASKED, "Take the metro.", {"passages": [{"text": "Take the metro."}]})
MISSED = ToolReply(ASKED, "Nothing on that.", {"passages": []})


async def report(*replies):
    (said,) = [event async for event in RuleEngine([], 1).step(replies, tools_allowed=True)]
    return said.text


async def test_a_guide_s_silence_is_reported_only_if_it_gave_nothing_at_all():
    assert await report(BASICS, MISSED, FOUND) == "Money: Euro\n\nTake the metro."
    assert await report(BASICS, MISSED, MISSED) == "Money: Euro\n\nNothing on that."
