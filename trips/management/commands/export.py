import sys
from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from trips.accounts import locales
from trips.exports.document import document_of
from trips.exports.fonts import MissingFont
from trips.exports.formats import FORMATS
from trips.exports.text import printable
from trips.management.options import add_today, now_from, plan_in


class Command(BaseCommand):
    help = "Export a trip file. Exits with 1 if that can't be done, and 2 if the file can't be read."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="TRIP.json", help="The trip file, or - for standard input.")
        parser.add_argument("--format", choices=FORMATS, type=str.lower, help="By default, FILE's extension.")
        parser.add_argument("--output", "-o", metavar="FILE", required=True, help="Or - for standard output.")
        parser.add_argument(
            "--locale",
            type=_locale,
            default=locales.DEFAULT,
            help="For amounts and paper size, such as en_GB.",
        )
        add_today(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        output = Path(options["output"])
        extension = options["format"] or output.suffix[1:].lower()
        if extension not in FORMATS:
            raise CommandError(f"Choose a format with --format: {', '.join(FORMATS)}.")
        document = document_of(plan_in(options["file"]), now=now_from(options), locale=options["locale"])
        try:
            content = FORMATS[extension].render(document)
            if options["output"] == "-":
                sys.stdout.buffer.write(content)
            elif options["file"] != "-" and output.exists() and output.samefile(options["file"]):
                raise CommandError("That would overwrite the trip file. Choose another --output.")
            else:
                output.write_bytes(content)
        except MissingFont as error:
            raise CommandError(f"Can't make the PDF. {error}") from None
        except OSError as error:
            raise CommandError(printable(f"Can't write {output}. {error.strerror}.")) from None
        if extension == "ics" and not document.days:
            self.stderr.write("Nothing in the trip has a date, so the calendar is empty.", style_func=str)


def _locale(text: str) -> str:
    if (locale := text.replace("-", "_")) not in locales.LOCALES:
        raise ArgumentTypeError(f"choose one of {', '.join(locales.LOCALES)}.")
    return locale
