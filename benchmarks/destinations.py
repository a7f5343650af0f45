"""How often a suggestion's cost band holds the total of the full draft, on sample data.

Requests are seeded and random. With --every-place, each bundled place is drafted and checked instead.
"""

import argparse
import random
import time
from statistics import median

from random_trips import NOW, sample_search

from providers.atlas.climate import profiles
from providers.places import Place
from trips.destinations.ranking import Wish
from trips.destinations.shortlist import shortlist
from trips.planning.briefing import first_plan, update_brief
from trips.planning.budget import budget_of
from trips.planning.checks import check
from trips.planning.draft import Draft, draft
from trips.planning.findings import Level
from trips.planning.plan import Plan
from trips.planning.updates import BriefUpdate

ORIGINS = ["Boston", "Toronto", "Denver", "Manchester", "Berlin", "Milan", "Melbourne", "Singapore", "Lima"]


def briefed(plan: Plan, **said: object) -> Plan:
    return update_brief(plan, BriefUpdate.model_validate(said), NOW.date()).plan


def chosen(plan: Plan, place: Place) -> Draft:
    return draft(briefed(plan, destinations=[{"place": place.full_name}]), sample_search, NOW)


def request(seed: int) -> tuple[Plan, Wish]:
    dice = random.Random(seed)
    adults, nights = dice.randint(1, 3), dice.choice([3, 5, 7, 10])
    budget = {"amount": round(adults * (500 + 130 * nights) * dice.uniform(0.6, 1.8))}
    plan = briefed(
        first_plan(dice.choice(ORIGINS), "USD"),
        month=f"2027-{dice.randint(2, 12):02}",
        nights=nights,
        adults=adults,
        children=dice.choice([[], [], [8]]),
        budget=dice.choice([budget, budget, None]),
        interests=dice.choice([[], ["beaches"], ["food", "art"]]),
    )
    return plan, Wish(weather=dice.choice([None, "warm", "warm", "hot", "mild"]))


def agreement(seeds: range) -> None:
    inside, verdicts, widths, seconds = [], [], [], []
    for seed in seeds:
        plan, wish = request(seed)
        began = time.process_time()
        ideas = shortlist(plan, wish, NOW, bundled_sights_only=True)
        seconds.append(time.process_time() - began)
        for idea in ideas:
            drafted = chosen(plan, idea.place)
            total = budget_of(drafted.plan).total
            inside.append(idea.low <= total <= idea.high)
            widths.append((idea.high - idea.low).amount / total.amount)
            if plan.brief.budget:
                verdicts.append(idea.fits == drafted.fits)
            if not inside[-1]:
                print(f"seed {seed}, {idea.place.name}: {total} is outside {idea.low} to {idea.high}")
    print(f"in the band: {sum(inside)} of {len(inside)}; median width {median(widths):.0%} of the total")
    print(f"right about the budget: {sum(verdicts)} of {len(verdicts)}")
    print(f"median processor time for a list: {median(seconds):.1f} s")


def every_place() -> None:
    plan, sound = briefed(first_plan("Boston", "USD"), month="2027-03", nights=4), 0
    for profile in profiles():
        drafted = chosen(plan, profile.place)
        errors = [each.message for each in check(drafted.plan, now=NOW) if each.level is Level.ERROR]
        sound += drafted.fits and not errors
        if errors or not drafted.fits:
            print(profile.place.name, errors, drafted.gaps)
    print(f"sound: {sound} of {len(profiles())}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--every-place", action="store_true")
    options = parser.parse_args()
    if options.every_place:
        every_place()
    else:
        agreement(range(options.first_seed, options.first_seed + options.count))
