"""The trip's side of its page. docs/pages.md says how the parts stay up to date."""
