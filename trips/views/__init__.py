"""The trip's side of its page. docs/development.md says how the parts stay up to date."""
