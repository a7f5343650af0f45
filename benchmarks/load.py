"""Many open trip pages and many turns at once, over real WebSockets, against servers that this starts itself.

Every page is a signed-in person with a planned week, and one trip in four has a second member watching. Each
turn is Claude's stand-in, at `--pace`: a sentence, a search of sample data with its card, and 300
words. First feedback is the time from sending to the frame that shows the turn on the sender's page.

After one round to warm up, sends are spread so as to keep `--turns` replies streaming for `--minutes`. Then
as many are sent in the same instant. The exit status is 1 if a target is missed.
"""

import argparse
import asyncio
import math
import resource
import signal
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import median
from time import monotonic

import psutil

from benchmarks.crowd import model
from benchmarks.crowd.installing import Installation, installed
from benchmarks.crowd.pages import Crowd, Exchange

FEEDBACK_MS = 250
MEMORY_MB = 400
LEVEL_MINUTES, LEVEL_GROWTH = 10, 0.03
WARMING_TURNS = 12  # a process


@dataclass
class Run:
    opening_seconds: float = 0
    steady: list[Exchange] = field(default_factory=list)
    burst: list[Exchange] = field(default_factory=list)
    everything: list[Exchange] = field(default_factory=list)
    full_from: float = 0  # when the steady part had reached its full load
    full_until: float = 0
    cores: dict[str, float] = field(default_factory=dict)  # used during that time
    cpu_seconds_a_turn: float = 0  # Voyager's, over the whole steady part
    memory: list[tuple[float, list[float]]] = field(default_factory=list)  # a time, and each server's MB


async def drive(installation: Installation, crowd: Crowd, turns: int, seconds: float) -> Run:
    run, began = Run(), monotonic()
    weighing = asyncio.create_task(_weigh(installation, run))
    try:
        await crowd.open(installation.urls, installation.trips)
        run.opening_seconds = monotonic() - began
        warming = await crowd.all_at_once(min(turns, WARMING_TURNS * len(installation.urls)))

        ramp, spent = crowd.pace.turn_seconds + 1, _cpu_seconds(installation)["Voyager"]
        steady = asyncio.create_task(crowd.steadily(turns, ramp + seconds))
        await asyncio.sleep(ramp)
        run.full_from, before = monotonic(), _cpu_seconds(installation)
        await asyncio.sleep(seconds)
        run.full_until, after = monotonic(), _cpu_seconds(installation)
        run.cores = {name: (after[name] - before[name]) / seconds for name in after}
        run.steady = await steady
        run.cpu_seconds_a_turn = (_cpu_seconds(installation)["Voyager"] - spent) / len(run.steady)

        run.burst = await crowd.all_at_once(turns)
        await asyncio.sleep(1)  # for a fragment that comes twice
        run.everything = warming + run.steady + run.burst
    finally:
        weighing.cancel()
        await crowd.close()
    return run


async def _weigh(installation: Installation, run: Run) -> None:
    while True:
        run.memory.append((monotonic(), [each.memory_info().rss / 1e6 for each in installation.servers]))
        await asyncio.sleep(1)


def _cpu_seconds(installation: Installation) -> dict[str, float]:
    def with_children(process: psutil.Process) -> float:
        total = sum(process.cpu_times()[:4])
        for child in process.children():
            with suppress(psutil.NoSuchProcess):
                total += sum(child.cpu_times()[:2])
        return total

    return {
        "Voyager": sum(map(with_children, installation.servers)),
        **{name: with_children(process) for name, process in installation.services.items()},
        "this driver": sum(psutil.Process().cpu_times()[:2]),
    }


class Report:
    def __init__(self) -> None:
        self.missed = False

    def figure(self, name: str, value: str, target: str = "", *, met: bool = True) -> None:
        self.missed |= not met
        verdict = f"  [target {target}: {'met' if met else 'MISSED'}]" if target else ""
        print(f"{name + ':':34}{value}{verdict}")

    def none_of(self, name: str, found: Counter[str]) -> None:
        self.figure(name, str(found.total()), "0", met=not found)
        for what, times in found.most_common(5):
            print(f"    {times} of {what[:200]}")


def _report_load(report: Report, run: Run, turns: int, pace: model.Pace) -> None:
    seconds = run.full_until - run.full_from
    rate = sum(run.full_from <= each.sent_at < run.full_until for each in run.steady) / seconds
    report.figure("Sends", f"{rate:.1f} a second for {seconds:.0f} s, from {turns} lanes at random offsets")
    own = [(each.sent_at, each.pages[0]) for each in run.steady]

    def at_once(spans: Sequence[tuple[float | None, float | None]]) -> tuple[float, str]:
        counts = [
            sum(bool(first and last and first <= run.full_from + second < last) for first, last in spans)
            for second in range(math.ceil(seconds))
        ]
        return median(counts), f"median {median(counts):.0f}, from {min(counts)} to {max(counts)}"

    report.figure("Turns running", at_once([(sent_at, page.ended_at) for sent_at, page in own])[1])
    streaming, counted = at_once([(page.began_at, page.whole_at) for _, page in own])
    report.figure("  between first word and last", counted, str(turns), met=streaming >= turns)
    lengths = [((page.ended_at or math.inf) - sent_at) * 1000 for sent_at, page in own]
    report.figure("A turn's length", f"{_spread(lengths)}, of which the model's is {pace.turn_seconds:.1f} s")
    silences = [page.longest_silence * 1000 for each in run.steady for page in each.pages]
    report.figure(
        "A reply's longest pause", f"{_spread(silences)}, of which the model's is {pace.pause_seconds:.1f} s"
    )
    report.figure("Cores used", ", ".join(f"{name} {cores:.2f}" for name, cores in run.cores.items()))
    report.figure("Voyager's CPU time", f"{run.cpu_seconds_a_turn * 1000:.0f} ms a turn")


def _report_feedback(report: Report, run: Run, *, judged: bool) -> None:
    def waits(exchanges: Sequence[Exchange]) -> list[float]:
        return [((each.pages[0].shown_at or math.inf) - each.sent_at) * 1000 for each in exchanges]

    steady = waits([each for each in run.steady if each.sent_at >= run.full_from])
    target = f"p95 {FEEDBACK_MS} ms" if judged else ""
    report.figure("First feedback", _spread(steady), target, met=not judged or _p95(steady) <= FEEDBACK_MS)
    report.figure(f"  with {len(run.burst)} sent in one instant", _spread(waits(run.burst)))


def _report_memory(report: Report, run: Run) -> None:
    peak = max(max(sizes) for _, sizes in run.memory)
    report.figure("Most memory in a process", f"{peak:.0f} MB", f"{MEMORY_MB} MB", met=peak <= MEMORY_MB)
    samples = [sizes for at, sizes in run.memory if run.full_from <= at <= run.full_until]
    tenth = max(1, len(samples) // 10)
    growths = []
    for number, sizes in enumerate(zip(*samples, strict=True), 1):
        levels = [median(sizes[at : at + tenth]) for at in range(0, len(sizes) - tenth + 1, tenth)]
        growths.append(levels[-1] / levels[(len(levels) - 1) // 2] - 1)
        report.figure(f"  process {number}, through the run", " ".join(f"{level:.0f}" for level in levels))
    growth = f"{max(growths):+.1%}"
    if run.full_until - run.full_from < LEVEL_MINUTES * 60:
        report.figure("Growth in the second half", f"{growth} (judged from --minutes {LEVEL_MINUTES})")
    else:
        report.figure(
            "Growth in the second half", growth, f"{LEVEL_GROWTH:.0%}", met=max(growths) <= LEVEL_GROWTH
        )


def _p95(values: Sequence[float]) -> float:
    return sorted(values)[math.ceil(len(values) * 0.95) - 1]


def _spread(milliseconds: Sequence[float]) -> str:
    return (
        f"median {median(milliseconds):.0f}, p95 {_p95(milliseconds):.0f}, worst {max(milliseconds):.0f} ms"
    )


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--embedded", action="store_true", help="One process on SQLite, with no Redis.")
    parser.add_argument("--processes", type=int, default=2, help="Default 2.")
    parser.add_argument("--sockets", type=int, help="Default 1000, or 100 if embedded.")
    parser.add_argument("--turns", type=int, help="Default 100, or 20 if embedded.")
    parser.add_argument("--pace", type=float, default=40, help="The model's words a second. Default 40.")
    parser.add_argument("--minutes", type=float, default=1, help="At full load. Default 1, at most 60.")
    options = parser.parse_args()
    sockets, turns = (100, 20) if options.embedded else (1000, 100)
    options.sockets, options.turns = options.sockets or sockets, options.turns or turns
    options.processes = 1 if options.embedded else options.processes
    if not 0.2 <= options.minutes <= 60:
        parser.error("--minutes is from 0.2 to 60.")
    if not 5 <= options.pace <= 200:
        parser.error("--pace is from 5 to 200.")
    if options.processes < 1 or not 2 <= 2 * options.turns <= options.sockets:
        parser.error("It takes a process, a turn, and at least two sockets for each turn.")
    return options


def main() -> int:
    options = _options()
    pace = model.Pace(options.pace)
    crowd, report = Crowd(pace), Report()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped either way
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 4 * options.sockets + 1024), most_files))
    with installed(
        processes=options.processes, people=options.sockets, embedded=options.embedded, pace=pace
    ) as made:
        run = asyncio.run(drive(made, crowd, options.turns, options.minutes * 60))
        complaints, log = made.complaints(), made.log()

    where = "one embedded process" if options.embedded else f"{options.processes} on PostgreSQL and Redis"
    report.figure("Servers", f"{where}, with {psutil.cpu_count()} cores for everything")
    report.figure("Open sockets", f"{len(crowd.pages)}, opened and drawn in {run.opening_seconds:.1f} s")
    _report_load(report, run, options.turns, pace)
    _report_feedback(report, run, judged=not options.embedded)
    _report_memory(report, run)
    followed = [page for each in run.everything for page in each.pages]
    frames = sum(page.frames for page in crowd.pages)
    report.figure("Checked", f"{len(run.everything)} turns, seen {len(followed)} times, in {frames} frames")
    report.none_of("Lost or doubled fragments", Counter(fault for page in followed for fault in page.faults))
    report.none_of("Errors", crowd.errors + Counter(complaints + made.claude.rejections))
    if options.embedded:
        # The log names a fault's type and may withhold its message, so any error of that type counts.
        locked = [line for line in log.splitlines() if "is locked" in line or "OperationalError" in line]
        report.none_of('"database is locked"', Counter(locked))
    return int(report.missed)


if __name__ == "__main__":
    sys.exit(main())
