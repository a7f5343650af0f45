"""The trip file: a whole plan as JSON. See docs/trip-file.md."""

from trips.exports.tripfile.decoding import MAX_BYTES, TripFileError
from trips.exports.tripfile.reading import read
from trips.exports.tripfile.writing import dump

__all__ = ["MAX_BYTES", "TripFileError", "dump", "read"]
