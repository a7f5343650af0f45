#!/usr/bin/env python
"""The `voyager` command, for a checkout."""

from voyager.cli import main

if __name__ == "__main__":
    main()
