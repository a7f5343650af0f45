"""The engine that needs no key. See docs/architecture/offline-engine.md."""
