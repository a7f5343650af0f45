"""Land and sea, from the one-kilometre GLOBE mask."""

import math
import zipfile
from bisect import bisect_right
from itertools import product

import numpy as np

from providers.geo import Position
from scripts.atlas.inputs import packaged

PER_DEGREE = 120
ROWS, COLUMNS = 180 * PER_DEGREE, 360 * PER_DEGREE
_OUTWARDS = sorted(product(range(-4, 5), repeat=2), key=lambda step: math.hypot(*step))


class Groups:
    """Numbers joined into sets, each known by its smallest member."""

    def __init__(self) -> None:
        self._parent: dict[int, int] = {}

    def root(self, member: int) -> int:
        root = member
        while root in self._parent:
            root = self._parent[root]
        while member != root:
            self._parent[member], member = root, self._parent[member]
        return root

    def join(self, a: int, b: int) -> None:
        low, high = sorted((self.root(a), self.root(b)))
        if low != high:
            self._parent[high] = low


class Coast:
    """Each row of the mask is kept as the columns at which land starts and stops."""

    def __init__(self) -> None:
        self._edges: list[list[int]] = []
        self._first_run = [1]
        self._pieces = Groups()
        archive = packaged("global-land-mask", "global_land_mask/globe_combined_mask_compressed.npz")
        with zipfile.ZipFile(archive) as zipped, zipped.open("mask.npy") as mask:
            np.lib.format.read_magic(mask)
            np.lib.format.read_array_header_1_0(mask)
            for row in range(ROWS):
                sea = np.frombuffer(mask.read(COLUMNS), dtype=bool)
                self._edges.append(np.flatnonzero(np.diff(sea, prepend=True, append=True)).tolist())
                self._first_run.append(self._first_run[-1] + len(self._edges[-1]) // 2)
                if row:
                    self._join_to_row_above(row)

    def _join_to_row_above(self, row: int) -> None:
        above, here = self._edges[row - 1], self._edges[row]
        a = b = 0
        while a < len(above) and b < len(here):
            if above[a] <= here[b + 1] and here[b] <= above[a + 1]:
                self._pieces.join(self._first_run[row - 1] + a // 2, self._first_run[row] + b // 2)
            if above[a + 1] < here[b + 1]:
                a += 2
            else:
                b += 2

    def _run(self, row: int, column: int) -> int:
        if not 0 <= row < ROWS:
            return 0
        at = bisect_right(self._edges[row], column % COLUMNS)
        return self._first_run[row] + at // 2 if at % 2 else 0

    def is_land(self, lat: float, lon: float) -> bool:
        return bool(self._run(int((90 - lat) * PER_DEGREE), int((lon + 180) * PER_DEGREE)))

    def piece(self, position: Position) -> int:
        """A number for the land at or beside a point. An islet too small for the mask gets one of its own."""
        row, column = int((90 - position.lat) * PER_DEGREE), int((position.lon + 180) * PER_DEGREE)
        for down, right in _OUTWARDS:
            if run := self._run(row + down, column + right):
                return self._pieces.root(run)
        return self._first_run[-1] + row // 12 * COLUMNS + column // 12
