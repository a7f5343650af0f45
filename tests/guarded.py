"""`python -m tests.guarded MODULE …` calls a module's `main` with only loopback in reach."""

import importlib
import sys

from tests.isolation import allow_only_loopback

if __name__ == "__main__":
    allow_only_loopback()
    sys.exit(importlib.import_module(sys.argv.pop(1)).main())
