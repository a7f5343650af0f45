from tests.agent.turn_kit import chat, claude, gate

__all__ = ["chat", "claude", "gate"]
