"""Keeping personal details from the model, stored conversations and logs. See docs/using/privacy.md."""
