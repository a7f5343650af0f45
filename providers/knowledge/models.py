"""Documents, and the passages that they are cut into whenever they are saved."""

from typing import Any
from urllib.parse import quote

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.urls import reverse

from providers.knowledge import sections
from providers.knowledge.terms import terms

LONGEST_DOCUMENT = 300_000
MAX_PASSAGES = 1000
HEADING_WEIGHT = 3  # a word in a heading counts as this many in the text
CAP_SLUG = "spending-cap"
WIKIVOYAGE = "Wikivoyage"


class Collection(models.TextChoices):
    POLICIES = "policies"
    GUIDES = "guides"


class Document(models.Model):
    collection = models.CharField(max_length=20, choices=Collection, default=Collection.POLICIES)
    place_id = models.CharField(max_length=40, blank=True, help_text="The atlas place that a guide is about.")
    title = models.CharField(max_length=200)
    slug = models.SlugField(max_length=100, help_text="Ends its address. A change breaks earlier links.")
    body = models.TextField(
        help_text="Markdown. An answer quotes what stands under one heading, so give each subject its own, "
        "in the words that a traveller would use. Images and HTML aren't shown."
    )
    is_example = models.BooleanField(
        "example",
        default=False,
        help_text="Its page, and each answer that cites it, say so. Untick it once the text is your own.",
    )
    source = models.CharField(max_length=100, blank=True, help_text="Who is credited in each answer.")
    source_url = models.URLField(max_length=500, blank=True)
    licence = models.CharField(max_length=100, blank=True)
    updated_at = models.DateTimeField("updated", auto_now=True)

    class Meta:
        ordering = ["title"]
        constraints = [
            models.UniqueConstraint(name="one_document_a_slug", fields=["collection", "place_id", "slug"])
        ]

    def __str__(self) -> str:
        return self.title

    def save(self, *args: Any, **kwargs: Any) -> None:
        """Raises `ValidationError` for a body that is too large or has no text."""
        passages = self._cut()
        with transaction.atomic():
            super().save(*args, **kwargs)
            self.passages.all().delete()
            Passage.objects.bulk_create(passages)

    def get_absolute_url(self) -> str:
        if self.collection == Collection.POLICIES:
            return reverse("knowledge:policy", args=[self.slug])
        return self.source_url

    def clean(self) -> None:
        self._cut()

    def _cut(self) -> list["Passage"]:
        if len(self.body) > LONGEST_DOCUMENT:
            raise _bad_body(f"It has {len(self.body):,} characters, and the limit is {LONGEST_DOCUMENT:,}.")
        parts = sections.split(self.body)
        passages = [self._passage(section, text) for section in parts for text in section.passages()]
        if (size := max(len(passages), len(parts))) > MAX_PASSAGES:
            raise _bad_body(f"It makes {size:,} passages, and the limit is {MAX_PASSAGES:,}.")
        if self.body and not passages:
            raise _bad_body("It has no text to quote. Write something under a heading.")
        return passages

    def _passage(self, section: sections.Section, text: str) -> "Passage":
        subject = terms(" ".join([self.title, *section.headings]))
        indexed = [*subject * HEADING_WEIGHT, *terms(text)]
        return Passage(
            document=self,
            heading=section.heading,
            anchor=section.anchor,
            text=text,
            subject=" ".join(subject),
            terms=f" {' '.join(indexed)} ",
            length=len(indexed),
        )


def _bad_body(reason: str) -> ValidationError:
    return ValidationError({"body": reason})


class PolicyManager(models.Manager["Policy"]):
    def get_queryset(self) -> models.QuerySet["Policy"]:
        return super().get_queryset().filter(collection=Collection.POLICIES)


class Policy(Document):
    objects = PolicyManager()  # type: ignore[misc]

    class Meta:
        proxy = True
        verbose_name_plural = "policies"


class GuideManager(models.Manager["Guide"]):
    def get_queryset(self) -> models.QuerySet["Guide"]:
        return super().get_queryset().filter(collection=Collection.GUIDES)


class Guide(Document):
    objects = GuideManager()  # type: ignore[misc]

    class Meta:
        proxy = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.collection = Collection.GUIDES
        super().save(*args, **kwargs)


class GuideFetch(models.Model):
    """When Wikivoyage is next to be asked about a place, and how it went last time."""

    place_id = models.CharField(primary_key=True, max_length=40)
    due_at = models.DateTimeField("next try")
    failures = models.PositiveIntegerField("failures in a row", default=0)
    outcome = models.CharField(max_length=300, blank=True)

    class Meta:
        verbose_name_plural = "guide fetches"

    def __str__(self) -> str:
        return self.place_id


class Passage(models.Model):
    """Made afresh at each save of its document, so nothing should keep its id."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="passages")
    heading = models.CharField(max_length=sections.LONGEST_HEADING, blank=True)
    anchor = models.CharField(max_length=70)
    text = models.TextField(help_text="Plain text, with a line for each paragraph.")
    subject = models.TextField(help_text="The terms of its title and headings.")
    terms = models.TextField(help_text="All its terms, each with a space on both sides.")
    length = models.PositiveIntegerField(help_text="In terms.")
    vector = models.BinaryField(null=True, help_text="Its embedding, once the optional extra has made one.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return ": ".join(dict.fromkeys(filter(None, (self.document.title, self.heading))))

    def get_absolute_url(self) -> str:
        """Voyager's anchors hold only on its own pages. A Wikivoyage heading starts with its section."""
        url = self.document.get_absolute_url()
        if self.document.source == WIKIVOYAGE and self.heading:
            return f"{url}#{quote(self.heading.partition(':')[0].replace(' ', '_'))}"
        return f"{url}#{quote(self.anchor)}" if url.startswith("/") else url


class Seeding(models.Model):
    """Records that a collection has had its examples, so that deleted ones stay deleted."""

    collection = models.CharField(primary_key=True, max_length=20, choices=Collection)

    def __str__(self) -> str:
        return self.collection
