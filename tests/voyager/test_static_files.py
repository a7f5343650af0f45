import gzip
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django.templatetags.static import static

SCRIPT = static("js/base.js")


@pytest.fixture(autouse=True)
def _served(settings):
    settings.MIDDLEWARE = [settings.STATIC_MIDDLEWARE, *settings.MIDDLEWARE]


async def test_a_script_is_compressed_only_for_those_who_accept_it(async_client):
    content = Path(finders.find("js/base.js")).read_bytes()

    packed = await async_client.get(SCRIPT, headers={"Accept-Encoding": "gzip, br"})
    plain = await async_client.get(SCRIPT)

    assert gzip.decompress(packed.content) == content
    assert b"".join([chunk async for chunk in plain.streaming_content]) == content
    assert packed["Vary"] == plain["Vary"] == "Accept-Encoding"


async def test_a_compressed_script_is_not_sent_again_while_it_is_unchanged(async_client):
    first = await async_client.get(SCRIPT, headers={"Accept-Encoding": "gzip"})

    again = await async_client.get(
        SCRIPT, headers={"Accept-Encoding": "gzip", "If-None-Match": first["ETag"]}
    )

    assert again.status_code == 304
