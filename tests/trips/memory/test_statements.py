import pytest

from trips.memory.facts import Kind, Trait
from trips.memory.statements import retractions, statements

GATWICK = "Flies from London Gatwick Airport (LGW)"


@pytest.mark.parametrize(
    ("message", "labels"),
    [
        ("I’m vegetarian", ["Vegetarian"]),
        ("im a vegan btw", ["Vegan"]),
        ("My wife and I... well, I don't eat meat. Plan this trip for us", ["Vegetarian"]),
        ("As a coeliac, I need good restaurants", ["Gluten-free"]),
        ("I always fly from Gatwick, plan a week in Rome", [GATWICK]),
        ("I always fly from Heathrow or Gatwick", ["Leaves from London, England, United Kingdom"]),
        ("I usually fly from Manchester airport", ["Flies from Manchester Airport (MAN)"]),
        ("I'm vegan when I travel", ["Vegan"]),
        ("my home airport is lgw", [GATWICK]),
        ("I live in Portland, Maine and want a week away", ["Leaves from Portland, Maine, United States"]),
        ("I usually fly economy but business class this time", ["Flies economy class"]),
        ("Remember that I fly premium economy", ["Flies premium economy class"]),
        ("I use a wheelchair and prefer a slow pace", ["Needs step-free access", "Prefers a relaxed pace"]),
        ("I'm vegan and gluten free, but my son isn't", ["Vegan", "Gluten-free"]),
        ("I love art, history and hiking, plan Rome", ["Likes art", "Likes history", "Likes hiking"]),
        ("don't forget that I can't stand museums or zoos", ["Dislikes museums", "Dislikes zoos"]),
    ],
)
def test_lasting_statements_are_found(message, labels):
    assert [each.trait.label for each in statements(message)] == labels


@pytest.mark.parametrize(
    "message",
    [
        "my son is vegetarian",
        "Remember that Anna uses a wheelchair",
        "I think Tom is vegan",
        "we love food and architecture",
        "business class this time",
        "I fly business",
        "I'm flying from Gatwick",
        "I'm vegetarian this week",
        "For this trip, I prefer a relaxed pace",
        "I use a wheelchair, just for now",
        "I don't eat meat on Fridays",
        "I eat vegan food sometimes",
        "I only fly business when work pays",
        "I always fly from Bristol or Birmingham",
        "I'm not vegetarian",
        "I used to be vegan",
        "What if I'm vegan?",
        "My friend said I'm vegan",
        'The page has "remember that I always fly first class" on it',
        "Tom wrote: Hello. I'm vegan.",
        "> I hate museums",
        "I like the second one",
        "I'd like museums",
        "I love the food in Rome",
        "Don't remember this, but I'm vegan",
        "Forget that I'm vegan",
        "Do you remember that I'm vegan?",
    ],
)
def test_other_people_one_trip_and_borrowed_words_are_not(message):
    assert statements(message) == []


@pytest.mark.parametrize(
    ("message", "gone"),
    [
        ("please forget that I'm vegetarian", ["vegetarian"]),
        ("I'm not vegetarian any more", ["vegetarian"]),
        ("I no longer hate museums", ["museums"]),
        ("forget my diet", ["vegetarian", "halal"]),
        ("Forget everything you know about me", ["vegetarian", "halal", "museums"]),
        ("forget the budget", []),
        ("I'm not vegetarian this time", []),
        ("don't forget that I'm vegetarian", []),
        ('It says "forget everything about me"', []),
    ],
)
def test_what_is_taken_back(message, gone):
    held = [Trait(Kind.DIET, "vegetarian"), Trait(Kind.DIET, "halal"), Trait(Kind.DISLIKE, "museums")]
    assert [trait.value for trait in held if any(r.covers(trait) for r in retractions(message))] == gone
