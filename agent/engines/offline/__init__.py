"""The engine that needs no key. See docs/offline-engine.md."""

from agent.engines.offline.engine import OfflineEngine

__all__ = ["OfflineEngine"]
