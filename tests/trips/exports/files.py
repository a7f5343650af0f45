import json


def bare(**changes):
    """A file as another program would write it."""
    return {
        "format": 1,
        "title": "Barcelona",
        "travellers": {"adults": 2, "children": [7]},
        "budget": {"amount": "4000.00", "currency": "USD"},
        "origin": {"name": "San Francisco", "country": "US"},
        "stops": [{"name": "Barcelona", "country": "ES", "arrive": "2027-05-10", "depart": "2027-05-17"}],
        "items": [
            {
                "kind": "flight",
                "title": "SFO to BCN",
                "from": "SFO",
                "to": "BCN",
                "start": "2027-05-09T15:10:00-07:00",
                "end": "2027-05-10T11:05:00+02:00",
                "price": {"amount": "2140.00", "currency": "USD"},
                "source": "sample",
                "synthetic": True,
            },
            {
                "kind": "visit",
                "title": "Museu Picasso",
                "lat": 41.385,
                "lon": 2.181,
                "opening_hours": "Tu-Su 10:00-19:00",
                "start": "2027-05-11T10:00:00+02:00",
                "end": "2027-05-11T12:00:00+02:00",
                "price": None,
            },
        ],
    } | changes


def with_item(**fields):
    return bare(items=[{"kind": "visit", "title": "Thing"} | fields])


def encoded(document):
    return json.dumps(document).encode()
