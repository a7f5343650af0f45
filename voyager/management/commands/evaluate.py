import json
import signal
import sys
from collections.abc import Sequence
from contextlib import closing
from decimal import Decimal
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from agent import spending
from agent.evals import cases, cost
from agent.evals.report import CaseResult, Report
from agent.models import Turn
from trips.exports.text import printable
from trips.planning.words import count
from voyager import evaluation

BAD_USE = 2
INTERRUPTED = "Interrupted."
MOST_BROKEN_IN_A_ROW = 3


class Command(BaseCommand):
    help = "Score an engine on labelled conversations, in a scratch database and on sample data."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "patterns",
            nargs="*",
            metavar="CASE",
            help="An id, a group or a wildcard. By default, every case.",
        )
        parser.add_argument(
            "--engine", choices=Turn.Engine.values, default="offline", help="By default, offline."
        )
        parser.add_argument("--json", type=Path, metavar="FILE", help="Also write every result to this file.")
        parser.add_argument("--list", action="store_true", help="List the cases, and run none.")
        parser.add_argument("--yes", action="store_true", help="Spend on Claude without asking.")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            picked = cases.pick(cases.load(), options["patterns"])
        except LookupError as error:
            raise CommandError(str(error), returncode=BAD_USE) from None
        if options["list"]:
            for case in picked:
                self.stdout.write(f"{case.id}: {' → '.join(turn.say for turn in case.turns)}")
            return
        engine, path = options["engine"], options["json"]
        model = settings.VOYAGER_MODEL if engine == Turn.Engine.CLAUDE else None
        if path:
            _require_writable(path)
        ceiling = self._agree_to_spend(picked, model, ask=not options["yes"]) if model else None
        report = self._run(picked, engine, model, ceiling)
        for line in report.lines():
            self.stdout.write(line[: len(line) - len(line.lstrip())] + printable(line.lstrip()))
        if path:
            path.write_text(json.dumps(report.as_json(), indent=2) + "\n", encoding="utf-8")
        if report.shortfall:
            raise CommandError(report.shortfall, returncode=130 if report.stopped == INTERRUPTED else 1)

    def _agree_to_spend(self, picked: Sequence[cases.Case], model: str, *, ask: bool) -> Decimal | None:
        """The cost at which to stop, if the model's price is known."""
        if not settings.ANTHROPIC_API_KEY:
            raise CommandError(
                "--engine claude needs ANTHROPIC_API_KEY, which isn't set.", returncode=BAD_USE
            )
        if not spending.allows_claude():
            raise CommandError("A spending cap of 0 switches Claude off on this server.", returncode=BAD_USE)
        estimate = cost.likely(picked, model)
        ceiling = estimate and cost.ceiling(estimate)
        price = (
            f"That is likely to cost about ${estimate:.2f}. The run stops once it has passed ${ceiling:.2f}."
            if estimate
            else "Voyager has no price for that model, so the cost is unknown and has no ceiling."
        )
        self._note(
            f"This sends {count(sum(len(case.turns) for case in picked), 'message')} to {model}. {price}"
        )
        if ask:
            self._note("Go ahead? [y/N] ", ending="")
            try:
                answer = sys.stdin.readline()
            except KeyboardInterrupt:
                answer = ""
            if answer.strip().lower() not in ("y", "yes"):
                raise CommandError("Nothing was sent. Answer y, or pass --yes.", returncode=BAD_USE)
        return ceiling

    def _run(
        self, picked: Sequence[cases.Case], engine: str, model: str | None, ceiling: Decimal | None
    ) -> Report:
        done: list[CaseResult] = []
        stopped = "The evaluation's process ended early."
        self._note(f"Running {count(len(picked), 'case')}, as on {cases.NOW:%d %B %Y}.")
        before = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            with closing(evaluation.results(engine, [case.id for case in picked])) as lines:
                for line in lines:
                    done.append(CaseResult.model_validate_json(line))
                    self._note("." if done[-1].passed else "F", ending="")
                    if reason := _reason_to_stop(done, ceiling):
                        stopped = reason
                        break
        except KeyboardInterrupt:
            stopped = INTERRUPTED
        finally:
            signal.signal(signal.SIGTERM, before)
        self._note("\n\n")
        return Report(engine, model, done, stopped if len(done) < len(picked) else "")

    def _note(self, text: str, ending: str = "\n") -> None:
        self.stderr.write(text, style_func=str, ending=ending)
        self.stderr.flush()


def _reason_to_stop(done: Sequence[CaseResult], ceiling: Decimal | None) -> str:
    if ceiling and sum(case.cost or 0 for case in done) > ceiling:
        return f"Stopped, because the cost passed ${ceiling:.2f}."
    if sum(not case.turns[-1].finished for case in done[-MOST_BROKEN_IN_A_ROW:]) == MOST_BROKEN_IN_A_ROW:
        return f"Stopped, because {MOST_BROKEN_IN_A_ROW} cases in a row didn't finish."
    return ""


def _require_writable(path: Path) -> None:
    """Before anything is spent, and without harm to an earlier report."""
    try:
        existed = path.exists()
        path.open("a").close()
        if not existed:
            path.unlink()
    except OSError as error:
        raise CommandError(f"Can't write {path}: {error.strerror}.", returncode=BAD_USE) from None
