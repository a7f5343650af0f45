"""The engine that asks Claude. docs/claude.md describes it."""

from agent.engines.claude.engine import ClaudeEngine

__all__ = ["ClaudeEngine"]
