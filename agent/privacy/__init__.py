"""Keeping personal details from the model, the stored conversation and the logs. See docs/privacy.md."""
