"""The engine that asks Claude. docs/architecture/claude.md describes it."""

from agent.engines.claude.engine import ClaudeEngine

__all__ = ["ClaudeEngine"]
