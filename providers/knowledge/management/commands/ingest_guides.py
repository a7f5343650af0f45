from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from providers.knowledge import embeddings, fetching, files, guides
from providers.knowledge.files import UnreadableError
from providers.places import Place
from providers.sources.base import SourceError
from providers.sources.wikivoyage import guides as wikivoyage

_CREDITS = ("source", "source_url", "licence")


class Command(BaseCommand):
    help = "Add or update destination guides, from Wikivoyage or from your own Markdown and text files."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("names", nargs="+", metavar="NAME", help="A file, a folder, or else a Wikivoyage page's name.")
        add("--place", help="What all of them are about, such as “Portland, Maine”.")
        add("--source", help="Who is credited for the files.")
        add("--url", dest="source_url", metavar="URL", help="Where the files' citations lead.")
        add("--licence", "--license", help="The files' licence.")
        add("--encoding", default="", help="The files' encoding, if it isn't UTF-8 or marked UTF-16.")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            place = files.place_named(options["place"]) if options["place"] else None
        except UnreadableError as error:
            raise CommandError(str(error), returncode=2) from None
        self._failures = 0
        self._taken: dict[tuple[str, str], Path] = {}
        for name in options["names"]:
            with self._reporting(name):
                self._ingest(name, place, options)
        try:
            if embedded := embeddings.index():
                self.stdout.write(f"Passages embedded: {embedded}.")
        except embeddings.NoModelError as error:
            self.stderr.write(str(error))
        if self._failures:
            raise CommandError(f"{self._failures} couldn't be taken in. Any others were kept.")

    def _ingest(self, name: str, place: Place | None, options: dict[str, Any]) -> None:
        if not name.strip():
            raise UnreadableError("A name can't be blank.")
        path = Path(name)
        if path.is_dir():
            if not (found := files.within(path)):
                raise UnreadableError(f"It holds no {', '.join(files.SUFFIXES)} file.")
            for each in found:
                with self._reporting(str(each)):
                    self._file(each, place, options)
        elif path.exists():
            self._file(path, place, options)
        elif path.suffix.lower() in files.SUFFIXES or name.startswith((".", "/", "~")) or name.endswith("/"):
            raise UnreadableError("There is no such file or folder.")
        else:
            about, pages = wikivoyage.named(name, place)
            outcome = fetching.store(about, pages, is_whole=not place and "/" not in pages[0].title)
            self.stdout.write(f"{name}: Wikivoyage pages for {about.full_name}: {outcome}.")

    def _file(self, path: Path, place: Place | None, options: dict[str, Any]) -> None:
        place, text = files.read(path, place, options["encoding"])
        first = self._taken.setdefault((place.id, text.slug), path)
        if not first.samefile(path):
            raise UnreadableError(f"It would replace {first}, which has the same name and place. Rename one.")
        outcome = guides.keep(place, replace(text, **{key: options[key] for key in _CREDITS if options[key]}))
        self.stdout.write(f"{path}: {outcome}, as “{text.title}” for {place.full_name}.")

    @contextmanager
    def _reporting(self, name: str) -> Iterator[None]:
        """One bad file or page doesn't cost the others."""
        try:
            yield
        except (UnreadableError, SourceError, OSError) as error:
            self._fail(name, str(error))
        except ValidationError as error:
            self._fail(
                name, " ".join(f"Check its {key}. {why[0]}" for key, why in error.message_dict.items())
            )

    def _fail(self, name: str, reason: str) -> None:
        self._failures += 1
        self.stderr.write(f"{name}: {reason}")
