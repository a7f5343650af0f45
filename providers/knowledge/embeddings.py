"""Local embeddings, where the `embeddings` extra is installed. Without it, each function does nothing."""

import logging
import threading
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from typing import Any

from django.conf import settings
from django.core.cache import caches
from django.db.models import QuerySet

from providers.knowledge.models import Passage

MODEL = "Xenova/all-MiniLM-L6-v2"  # passages store its vectors, so another needs them cleared
_BATCH = 16
_RESTING, _REST_SECONDS = "embeddings:resting", 6 * 3600  # after the model couldn't be had

logger = logging.getLogger(__name__)
_loading = threading.Lock()
_loaded: dict[str, Any] = {}  # by folder


class NoModelError(Exception):
    pass


@cache
def is_installed() -> bool:
    return find_spec("fastembed") is not None


def index(limit: int | None = None) -> int:
    """Embed passages that lack a vector, and say how many. Only this downloads the model."""
    waiting = Passage.objects.filter(vector=None).select_related("document").defer("document__body")
    if not (is_installed() and waiting.exists()):
        return 0
    model = _model(download=not settings.VOYAGER_OFFLINE)
    passages = sorted(waiting[:limit], key=lambda passage: len(passage.text))  # a batch pads to its longest
    vectors = model.embed([f"{passage}. {passage.text}" for passage in passages], batch_size=_BATCH)
    for passage, vector in zip(passages, vectors, strict=True):
        Passage.objects.filter(pk=passage.pk).update(vector=vector.astype("<f4").tobytes())
    return len(passages)


def index_unattended(limit: int) -> None:
    if not is_installed() or caches["default"].get(_RESTING):
        return
    try:
        index(limit)
    except NoModelError as error:
        logger.warning("%s", error)
        caches["default"].set(_RESTING, True, _REST_SECONDS)


def likeness(question: str, scope: QuerySet[Passage]) -> dict[int, float]:
    """Each passage's cosine with the question. Empty until all have a vector, so that none is slighted."""
    if not is_installed() or scope.filter(vector=None).exists():
        return {}
    import numpy

    try:
        (asked,) = _model(download=False).embed([question])
    except NoModelError:
        logger.warning("The embedding model is missing, so retrieval is by words alone.")
        return {}
    rows = scope.values_list("pk", "vector")
    return {pk: float(numpy.frombuffer(vector, "<f4") @ asked) for pk, vector in rows if vector}


def _model(*, download: bool) -> Any:
    folder = str(settings.VOYAGER_DATA_DIR / "models")
    # fastembed's failures share no type.
    with _loading, suppress(Exception):
        if folder not in _loaded:
            _loaded[folder] = _library()(MODEL, folder, threads=1, local_files_only=True)
    if folder not in _loaded and download:
        with suppress(Exception):  # outside the lock, so that no question waits for it
            _loaded[folder] = _library()(MODEL, folder, threads=1)
    if folder not in _loaded:
        why = "it couldn't be downloaded" if download else "VOYAGER_OFFLINE forbids downloading it"
        raise NoModelError(f"{MODEL} isn't in {folder}, and {why}. Retrieval is by words alone.")
    return _loaded[folder]


@cache
def _library() -> Any:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    TextEmbedding.add_custom_model(MODEL, PoolingType.MEAN, True, ModelSource(hf=MODEL), dim=384)
    return TextEmbedding
