"""A whole installation in one file, which restores into either database. See docs/deploying/backups.md."""
