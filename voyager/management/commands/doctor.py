from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from voyager import doctor


class Command(BaseCommand):
    help = "Say which services are set up, and which source answers each kind of search."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--live", action="store_true", help="Make one cheap real call to each service.")

    def handle(self, *args: Any, **options: Any) -> None:
        failed = []
        self.stdout.write("Services")
        for found in doctor.examine(live=options["live"]):
            self.stdout.write(f"  {found.name:<28}{found.state:<8}{found.detail}")
            self.stdout.flush()
            if found.state is doctor.State.FAILED:
                failed.append(found.name)
        self.stdout.write("\nSources")
        for kind, sources in doctor.sources_by_kind().items():
            self.stdout.write(f"  {kind.replace('_', ' ').capitalize():<28}{sources}")
        if failed:
            raise CommandError(f"Not working: {'; '.join(failed)}.")
        if not options["live"]:
            self.stdout.write("\nTo try each service that is set up, run: voyager doctor --live")
