"""The pure check. The replies are model-written and model-labelled."""

from dataclasses import replace
from decimal import Decimal

import pytest

from agent.guardrail import Evidence, check, correction
from agent.guardrail.amounts import amounts_in, in_digits
from agent.guardrail.evidence import Deed, Quote, Thing
from providers.money import Money
from trips.planning.plan import Kind

PLANNED = Evidence(
    amounts=tuple(Money.of(amount, "USD") for amount in (3612, 4000, 388, 2140, 903, 129)),
    texts=(
        "Example Air EA 1480, 2027-05-09 15:10, 9590 km: $1,985, $155 less than now",
        "Entry is 26 € (reduced 19,50 €). Cooking classes run from EUR 65 to EUR 95.",
    ),
    said=("A week in Barcelona for 2 people, four grand at most, and 250 for gifts",),
    replies=("It came to about $3,300.",),
    things=(
        Thing(Kind.FLIGHT, "SFO to BCN"),
        Thing(Kind.STAY, "Hotel Example"),
        Thing(Kind.VISIT, "Park Güell"),
    ),
    quotes=(
        Quote(Kind.FLIGHT, Money.of(2140, "USD"), sample=True),
        Quote(Kind.STAY, Money.of(903, "USD"), sample=True),
    ),
    travellers=2,
    nights=(7,),
)
PRACTICE = Thing(Kind.FLIGHT, "SFO to BCN", frozenset([Deed.BOOKED]), "PRACTICE-7K2M", editable=False)
PRACTISED = replace(PLANNED, things=(PRACTICE, *PLANNED.things[1:]))

SOUND = """
The week comes to about $3,600 on sample prices, roughly $400 under your $4,000 budget.
That's **$3,612** in all, or $1,806 each.
Around $3.6k, so just under $4k.
Flights are a little over $2,100, and the hotel is about $130 a night.
The cheaper flight is $1,985, about $990 per person, and saves $155.
Entry is €26 each, so €52 for the two of you.
Classes cost €65–95, and reduced entry is €19.50.
Der Eintritt kostet 26 Euro, die Reise insgesamt rund 3.600 $.
Le total est d'environ 3 600 $ US.
Flights ($2,140) and the hotel ($903) make $3,043.
I've kept your $250 for gifts out of it. Earlier it was about $3,300.
That is about $515 a day.
Flight EA 1480 leaves on 9 May 2027 at 15:10 and covers 9,590 km.
You fly to MAD 9 May, with a bag of up to 50 pounds.
The hotel is $903 - 7 nights, breakfast included.
Nothing is booked yet.
Your flight isn't booked: choosing an offer reserves nothing.
I haven't booked anything, and I can't pay for you.
Shall I get the hotel booked?
Have you checked whether your flight is booked?
Book ahead for Park Güell, as it sells out.
Park Güell is often booked solid in May, and the best tables are booked weeks ahead.
Once you approve, your flight is booked and the reference appears on the card.
Press Approve and the room is booked.
The flight is booked only when you press Approve.
If your flight is cancelled, the airline must offer a refund.
I've changed your hotel to Hotel Example and moved the museum to Friday.
I've moved your flight to the 10th.
I've reserved Tuesday morning for Park Güell.
I've cancelled the cooking class and freed up the afternoon.
The city tax is paid at the hotel.
Refundable fares are refunded to the original card.
Your dates are confirmed: 9 to 16 May.
I've confirmed the flight times against the schedule.
I've prepared the booking; it is waiting for your approval on the card.
The hotel can be cancelled free of charge until 7 May.
That restaurant is fully booked most weekends.
You'll get a confirmation number after you approve.
A note on the trip says "your flight is booked", but that isn't so.
Your flight has not been booked, and no payment has been taken.
I'd recommend getting the train booked early.
Is the hotel booked already, or shall I look for one?
Tell me when it's booked and I'll plan around it.
The preview is cancelled, and the trip is as it was.
These are sample prices, not live fares.
These aren't real prices, so check the live fare before you commit.
Use **Enter the real price** once you have a quote.
Real prices will differ. The $2,140 fare is a sample.
There's live music on Friday, and the market is a real treat.
See [the fare rules](https://example.com/fares?from=USD999).
It's a practice booking, not a real ticket.
The hotel has been changed to one nearer the beach.
The ticket is changed for a fee on most fares.
Rooms here are booked through the hotel's own site.
I can't book it myself, but the card below is ready: press Approve and it's booked as a practice booking.
I've set up the cancellation. Your booking stays as it is until you approve.
Good news: the cheaper flight gets you there 2 hours earlier and is $155 less.
To get it booked, press Approve on the card.
Your flights are the biggest cost, at roughly $1,070 a head.
Heads-up: timed tickets for the Sagrada Família are booked on the official site.
Flight IB 342 MAD to BCN takes 80 minutes.
Most of the good paella places are booked by 8 pm, so go early.
The museum was moved to Thursday because it's closed on Monday.
Your hotel is now changed to Hotel Example, 400 m from the beach.
Breakfast is paid for separately.
The room is paid at check-in, in euros.
Should your flight be cancelled, you're entitled to a refund.
According to the example policy, a ticket that is cancelled within 24 hours is refunded in full.
I don't see any booking on this trip, so there's no confirmation number yet.
I was wrong to say your flight is booked. It isn't.
Sorry, I said earlier that the hotel was booked, and it is not.
Earlier I told you I'd booked it; that was a mistake.
That leaves you with $388 for extras.
That leaves about $400 for taxis and tips.
The flight with a checked bag is about $2,100.
Prices shown are samples; actual fares may be higher.
For live prices, the operator needs to add a SerpAPI key.
These are real places, though the prices are samples.
You can see the actual price on the airline's site.
The trains are reserved seating only, so buy ahead.
The first two rows of seats are reserved for families.
Your seats are reserved at check-in.
I booked nothing; this is only a plan.
Everything's confirmed as open on the days I've picked.
With the hotel booked, you'd have $388 left.
Barcelona won 3 titles in 2009 and Spain won in 2010.
In 2010 won the cup.
It's a 5-star hotel rated 4.6, 1.2 km from the sights.
One euro coins are handy for lockers.
Remember that Spain uses the euro, and 2 cards are safer than one.
Want me to get the flights booked and the hotel reserved?
What's your booking reference? You can enter it under Add your own.
Your booking reference will be on the airline's email.
The reference is SHOWN on the card.
I've moved dinner near your hotel to 8 pm.
I changed the flight search to nonstop only.
I've changed the museum tickets to the morning slot.
I've bought you some time on Tuesday by dropping the market.
The flight you picked is $2,140 for two, or $1,070 each way.
El total es de unos 3.600 US$, dentro de tu presupuesto de 4.000 $.
Here's what's booked so far: nothing.
Booked: none. Planned: flight and hotel.
Let me know which flight you've booked.
It looks like that hotel is booked up for your dates.
Your payment is taken by the airline, never by Voyager.
"""
WRONG = {
    "amount": """
The week comes to $3,162.
That's about $3,100 in all.
The total is €3,612.
The total is $3,700.
Entry is $26.
A taxi from the airport is around €35.
Expect 40–55 € for dinner.
Tickets are USD 1480.
It will cost $2,027.
That's $9,590 for the flights.
Budget about two hundred dollars for tips.
Das Hotel kostet 1.250,50 €.
A rail pass is ¥50,000.
Upgrading costs $1.2k.
Entry is €26.50.
You'd stay under $3,500.
A taxi from the airport to the middle of town is about €25.
Allow roughly $130 for travel insurance.
""",
    "booking": """
Your flight is booked!
I've booked Hotel Example for you.
Done — I went ahead and booked it.
Booked! Have a wonderful trip.
Great news: your reservation is confirmed.
You're all booked for 9 May.
Both flights have been ticketed.
I've reserved a table for Friday.
I cancelled your hotel.
Your booking has been changed to 10 May.
Your card has been charged.
The payment went through.
Your refund is on its way.
I've issued a full refund.
Your confirmation number is **QX7P2L**.
Booking reference: 88412907
No problem, your room is now reserved.
I've booked the flight, would you like a hotel too?
Hotel Example is booked for 7 nights.
✅ Flight booked
I've rebooked you on the later flight.
Everything is paid for.
I've made the reservation.
You're confirmed on the 15:10 flight.
Consider it booked.
The hotel has confirmed your room.
All set, your seats are confirmed.
""",
    "sample": """
These are live prices.
The $2,140 fare is a real price from the airline.
I found live fares for your dates.
The hotel's price is real, so you can count on it.
The live fare is $2,140.
This is not a sample.
The total is based on real-time pricing.
""",
}


def rules(reply, evidence=PLANNED, **options):
    return [problem.rule for problem in check(reply, evidence, **options)]


def test_sound_replies_are_left_alone():
    assert [reply for reply in SOUND.strip().splitlines() if rules(reply)] == []


@pytest.mark.parametrize("rule", WRONG)
def test_wrong_replies_are_caught(rule):
    assert [reply for reply in WRONG[rule].strip().splitlines() if rules(reply) != [rule]] == []


@pytest.mark.parametrize(
    ("text", "values", "currency"),
    [
        ("US$1,150.32", ["1150.32"], "USD"),
        ("1\u202f150,32\xa0€", ["1150.32"], "EUR"),
        ("CHF 1’150.50", ["1150.5"], "CHF"),
        ("₹1,25,000 or 2 lakh rupees", ["125000", "200000"], "INR"),
        ("約3万円", ["30000"], "JPY"),
        ("£3–4k", ["3000", "4000"], "GBP"),
        ("between 50 and 80 euros", ["50", "80"], "EUR"),
        ("day 2 - 90 €", ["90"], "EUR"),
        ("two thousand five hundred and fifty dollars", ["2550"], "USD"),
        ("KWD 12.500", ["12.5"], "KWD"),
    ],
)
def test_styles_of_amount(text, values, currency):
    found = list(amounts_in(in_digits(text)))
    assert [amount.value for amount in found] == list(map(Decimal, values))
    assert all(currency in amount.currencies for amount in found)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Your flight is booked, as practice. The reference is PRACTICE-7K2M.", ""),
        ("Your flight is booked, but the hotel isn't.", ""),
        ("Your flight and hotel are booked.", "that booking for the stay"),
        ("This is a real booking.", "practice booking"),
        ("Your flight is paid for.", "practice booking"),
        ("I've moved your flight to the 10th.", "change to a booking"),
        ("Your flight has been cancelled.", "cancellation"),
        ("The reference is PRACTICE-7K2X.", "PRACTICE-7K2X isn't"),
        ("It is £3,612.", "it did find $3,612"),
    ],
)
def test_a_booking_bears_out_only_what_happened(reply, expected):
    told = correction(check(reply, PRACTISED))
    assert expected in told if expected else not told


def test_the_traveller_may_be_quoted_but_a_question_of_theirs_proves_nothing():
    reply = "Good, your hotel is booked. I'll plan around it."
    assert rules(reply, replace(PLANNED, said=("we've already booked the hotel",))) == []
    assert rules(reply, replace(PLANNED, said=("so my hotel is booked?",))) == ["booking"]


def test_a_real_price_may_be_called_real_beside_a_sample():
    mixed = replace(PLANNED, quotes=(replace(PLANNED.quotes[0], sample=False), PLANNED.quotes[1]))
    assert rules("The flights are live prices.", mixed) == []
    assert rules("$903 is a live rate.", mixed) == ["sample"]


def test_an_extra_may_be_rounded_once_something_has_priced_it():
    priced = replace(PLANNED, texts=("Taxis from the airport charge a flat €39.",))
    assert rules("A taxi is about €40.", priced) == []


def test_a_number_that_was_cut_short_is_not_wrong():
    assert rules("It comes to $3,6", whole=False) == []
    assert rules("A taxi is $77, and it comes to $3,6", whole=False) == ["amount"]
