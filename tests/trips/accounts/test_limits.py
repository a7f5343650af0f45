import time
from concurrent.futures import ThreadPoolExecutor

from trips.accounts.limits import allow


def test_attempts_made_together_get_exactly_the_limit():
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: allow("send", "a", limit=25, seconds=60), range(100)))
    assert sum(answers) == 25


def test_names_and_keys_count_apart():
    attempts = [("send", "a"), ("send", "b"), ("share", "a"), ("send", "a")]
    assert [allow(*attempt, limit=1, seconds=60) for attempt in attempts] == [True, True, True, False]


def test_the_window_closes():
    assert allow("send", "a", limit=1, seconds=1)
    time.sleep(1.05)
    assert allow("send", "a", limit=1, seconds=1)


def test_requests_are_limited_for_each_account(client, user, stranger, settings):
    settings.VOYAGER_REQUESTS_PER_MINUTE = 2
    client.force_login(user)
    responses = [client.get("/accounts/") for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert responses[-1]["Retry-After"] == "60"
    client.force_login(stranger)
    assert client.get("/accounts/").status_code == 200
