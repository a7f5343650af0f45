"""The engine that needs no key. See docs/offline-engine.md."""
