"""The steps of scripts/build_atlas.py."""
