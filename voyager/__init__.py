"""Settings, URLs, the command line, and the pages that join everything."""
