"""A habit as a sentence."""

# For more of the trait, and for less.
_SENTENCES = {
    "flight.cheap": ("You usually take one of the cheaper flights", "You usually pay more for a flight"),
    "flight.nonstop": ("You usually take nonstops", "You usually accept a connection"),
    "flight.quick": ("You usually take one of the quicker flights", "You usually accept a longer journey"),
    "flight.early": ("You usually take early flights", "You usually avoid early flights"),
    "flight.morning": ("You usually set off in the morning", "You usually set off after midday"),
    "flight.late": ("You usually end on an evening flight", "You usually avoid a late last flight"),
    "flight.bag": ("You usually take fares with a checked bag", "You usually fly without a checked bag"),
    "flight.refundable": ("You usually take refundable fares", "You usually pass over refundable fares"),
    "stay.cheap": ("You usually take one of the cheaper stays", "You usually pay more for a stay"),
    "stay.stars": ("You usually pick stays with more stars", "You usually pick simpler stays"),
    "stay.rated": ("You usually pick the better-rated stays", "You usually accept a lower guest rating"),
    "stay.central": ("You usually stay close to the sights", "You usually stay away from the sights"),
    "stay.whole": ("You usually take a whole place", "You usually take a room, not a whole place"),
    "stay.breakfast": ("You usually pick stays with breakfast", "You usually pick stays without breakfast"),
    "stay.pool": ("You usually pick stays with a pool", "You usually pick stays without a pool"),
    "stay.refundable": ("You usually pick refundable stays", "You usually pass over refundable stays"),
    "experience.free": ("You often go for what is free", "You often go for sights with a ticket"),
    "experience.famous": ("You often go for the famous sights", "You often go for lesser-known sights"),
    "experience.family": ("You often go for family outings", "You often pass over family outings"),
}


def sentence(trait: str, weight: float) -> str:
    interest = trait.partition(".")[2]
    more, less = _SENTENCES.get(trait, (f"You often go for {interest}", f"You often pass over {interest}"))
    return more if weight > 0 else less
