"""Duffel's orders, cancellations and changes: the half of `DuffelStandIn` that spends money.

It never merges two orders for one offer, so a request that is sent twice shows as two in `orders`.

    duffel.orders                        # id -> order, as Duffel would return it
    duffel.order_posts                   # how many POSTs to /air/orders arrived, whatever came of them
    duffel.posts(CANCEL)                 # the same for any path; `*` stands for an id
    duffel.cancellations, duffel.changes # id -> quote; `confirmed_at` is set once it is done

    duffel.set_price(offer.reference, "512.40")
    duffel.withdraw(offer.reference)     # the offer is gone
    duffel.set_conditions(offer.reference, change="60.00", refund=False)  # a fee, False, or None for unknown
    duffel.offer(offer.reference)["passenger_identity_documents_required"] = True
    duffel.balance = Decimal(10)         # None is unlimited
    duffel.refund_to = "airline_credits"
    duffel.fare_difference = Decimal(-80)  # of a change, before its fee
    duffel.lifetime = timedelta(0)       # quotes made from now on have lapsed

    duffel.next_write(502, acted=True)   # the next order, or confirmation, is carried out and answered 502
    duffel.next_write(HANG, acted=False) # or DROP, or a `Response`. A hang lasts until `release()`
    duffel.next_write(422, code="duplicate_booking")
    duffel.hide_orders = True            # new orders can't be read or listed until `reveal()`
    duffel.offer_filter = "ignored"      # or "refused"; Duffel doesn't document it

    duffel.on_arrival(ORDER, kill)       # kill(request) runs once, in the server's thread, before it acts
    duffel.after_acting(CHANGE, kill)    # or after acting and before it answers

A "Light" fare can't be changed, and a "Standard" one can for 60.00. Neither states its refund, so a
cancellation's is unknown until `set_conditions(..., refund="0.00")`, which must come before the order.
"""

import copy
import re
import threading
from datetime import UTC, date, datetime
from decimal import Decimal
from fnmatch import fnmatchcase

from tests.standins.base import Response

OFFER = "/air/offers/*"
ORDER = "/air/orders"
CANCEL = "/air/order_cancellations/*/actions/confirm"
CHANGE = "/air/order_changes/*/actions/confirm"
HANG, DROP = "hang", "drop"

_NAME = r"(?!.*[ÆæĲĳŒœÞð])[A-Za-zÀ-ž' -]{1,20}"
_PASSENGER = {
    "title": "mr|ms|mrs|miss|dr",
    "gender": "m|f",
    "given_name": _NAME,
    "family_name": _NAME,
    "born_on": r"\d{4}-\d\d-\d\d",
    "email": r"[^@\s]+@[^@\s]+\.\w+",
    "phone_number": r"\+[1-9]\d{6,14}",
}


class Declined(Exception):
    """A proper request that Duffel turns down, as opposed to one that breaks the contract."""

    def __init__(self, code, status=422):
        self.response = error(status, "invalid_state_error", code, "Declined by the stand-in.")


def error(status, kind, code, message, **more):
    errors = [{"type": kind, "code": code, "title": code.replace("_", " "), "message": message, **more}]
    return Response({"errors": errors, "meta": {"request_id": "GBx1", "status": status}}, status)


class Orders:
    def __init__(self):
        super().__init__()
        self.orders, self.cancellations, self.changes, self._change_offers = {}, {}, {}, {}
        self.balance, self.refund_to, self.fare_difference = None, "balance", Decimal(25)
        self.hide_orders, self.offer_filter = False, "applied"
        self._gone, self._hidden, self._mishaps, self._hooks = set(), set(), [], []
        self._acting, self._released = threading.Lock(), threading.Event()

    @property
    def order_posts(self):
        return self.posts(ORDER)

    def posts(self, path):
        return sum(each.method == "POST" and fnmatchcase(each.path, path) for each in self.requests)

    def offer(self, reference):
        found = (each for offers in self.searches.values() for each in offers if each.get("id") == reference)
        return next(found, None)

    def set_price(self, reference, amount):
        self.offer(reference)["total_amount"] = str(amount)

    def withdraw(self, reference):
        self._gone.add(reference)

    def set_conditions(self, reference, **fees):
        for kind, fee in fees.items():
            terms = {"allowed": bool(fee), "penalty_amount": fee or None, "penalty_currency": self.currency}
            self.offer(reference)["conditions"][f"{kind}_before_departure"] = None if fee is None else terms

    def next_write(self, answer, *, acted=False, code="airline_unknown"):
        if isinstance(answer, int) and answer < 300:
            answer = Response({"data": {"message": "The request is being processed."}}, answer)
        elif isinstance(answer, int):
            answer = error(answer, "airline_error", code, "Set by the test.")
        self._released.clear()
        self._mishaps.append((answer, acted))

    def release(self):
        """End a hang, by dropping the connection."""
        self._released.set()

    def reveal(self):
        self.hide_orders = False
        self._hidden.clear()

    def on_arrival(self, path, hook):
        self._hooks.append(("arrival", path, hook))

    def after_acting(self, path, hook):
        self._hooks.append(("acted", path, hook))

    def __exit__(self, *error):
        self.release()
        super().__exit__(*error)

    def respond(self, request):
        self._run_hooks("arrival", request)
        is_write = request.method == "POST" and any(
            fnmatchcase(request.path, p) for p in (ORDER, CANCEL, CHANGE)
        )
        with self._acting:
            mishap, acts = self._mishaps.pop(0) if is_write and self._mishaps else (None, True)
        if acts:
            response = super().respond(request)
            self._run_hooks("acted", request)
        else:
            self.requests.append(request)
        if mishap == HANG:
            self._released.wait()
        return None if mishap in (HANG, DROP) else mishap or response

    def _run_hooks(self, moment, request):
        with self._acting:
            due = [hook for hook in self._hooks if hook[0] == moment and fnmatchcase(request.path, hook[1])]
            self._hooks = [hook for hook in self._hooks if hook not in due]
        for *_, hook in due:
            hook(request)

    def _answer_about_orders(self, request, live):
        routes = {
            "GET /air/offers/(\\w+)": self._live_offer,
            "POST /air/orders": self._create_order,
            "GET /air/orders/(\\w+)": self._order,
            "POST /air/order_cancellations": self._quote_cancellation,
            "GET /air/order_cancellations/(\\w+)": lambda live, key: _own(self.cancellations, key, live),
            "POST /air/order_cancellations/(\\w+)/actions/confirm": self._cancel,
            "POST /air/order_change_requests": self._request_change,
            "POST /air/order_changes": self._quote_change,
            "GET /air/order_changes/(\\w+)": lambda live, key: _own(self.changes, key, live),
            "POST /air/order_changes/(\\w+)/actions/confirm": self._change,
        }
        data = [request.json()["data"]] if request.body else []
        try:
            with self._acting:
                if (request.method, request.path) == ("GET", ORDER):
                    return self._list_orders(live, request.params)
                for route, act in routes.items():
                    if match := re.fullmatch(route, f"{request.method} {request.path}"):
                        made = copy.deepcopy(act(live, *match.groups(), *data))
                        return Response({"data": made}, 200 if match.groups() else 201)
        except Declined as declined:
            return declined.response
        return self.require(False, "No such resource.")

    def _live_offer(self, live, reference):
        offer = _own({reference: self.offer(reference)}, reference, live)
        if reference in self._gone:
            raise Declined("offer_no_longer_available")
        return _unexpired(offer, "offer_expired")

    def _order(self, live, key):
        return _own({} if key in self._hidden else self.orders, key, live)

    def _list_orders(self, live, params):
        limit, start = int(params.get("limit", 50)), int(params.get("after", 0))
        self.require(
            1 <= limit <= 200 and set(params) <= {"limit", "after", "offer_id", "sort"}, "Bad query."
        )
        if "offer_id" in params and self.offer_filter == "refused":
            raise Declined("validation_unknown_parameter")
        wanted = params.get("offer_id") if self.offer_filter == "applied" else None
        orders = [
            order
            for key, order in self.orders.items()
            if key not in self._hidden and order["live_mode"] == live and wanted in (None, order["offer_id"])
        ]
        meta = {"limit": limit, "after": str(start + limit) if start + limit < len(orders) else None}
        return Response({"data": copy.deepcopy(orders[start : start + limit]), "meta": meta})

    def _create_order(self, live, data):
        self.require(data.get("type") == "instant", "Only instant orders are stood in for.")
        self.require(len(data.get("selected_offers", ())) == 1, "An order is for one offer.")
        self.require(len(data.get("payments", ())) == 1, "An instant order needs one payment.")
        metadata = data.get("metadata", {})
        fits = all(
            len(key) <= 40 and isinstance(said, str) and len(said) <= 500 for key, said in metadata.items()
        )
        self.require(fits and len(metadata) <= 50, "Metadata is up to 50 short strings.")
        offer = self._live_offer(live, data["selected_offers"][0])
        self._check_passengers(offer, data.get("passengers", []))
        self._pay(data["payments"][0], offer["total_amount"])
        key, change = self._id("ord"), offer["conditions"]["change_before_departure"]
        changeable = not change or change["allowed"]
        self.orders[key] = {
            **copy.deepcopy({name: offer[name] for name in ("total_amount", "total_currency", "conditions")}),
            "id": key,
            "offer_id": offer["id"],
            "live_mode": live,
            "booking_reference": f"RZ{len(self.orders) + 1:04}",
            "metadata": metadata,
            "passengers": data["passengers"],
            "slices": [{**way, "id": self._id("sli"), "changeable": changeable} for way in offer["slices"]],
            "available_actions": ["cancel", "change"] if changeable else ["cancel"],
            "payment_status": {"awaiting_payment": False},
            "cancelled_at": None,
            "cancellation": None,
        }
        if self.hide_orders:
            self._hidden.add(key)
        return self.orders[key]

    def _check_passengers(self, offer, passengers):
        ages = {each["id"]: each["age"] for each in offer["passengers"]}
        self.require(sorted(str(each.get("id")) for each in passengers) == sorted(ages), "Wrong passengers.")
        last = date.fromisoformat(offer["slices"][-1]["segments"][0]["departing_at"][:10])
        for each in passengers:
            for name, form in _PASSENGER.items():
                self.require(re.fullmatch(form, str(each.get(name, ""))), f"A passenger's `{name}` is wrong.")
            age = (int(f"{last:%Y%m%d}") - int(each["born_on"].replace("-", ""))) // 10_000
            self.require(ages[each["id"]] == (None if age >= 18 else age), "`born_on` must fit the search.")
            self.require(age >= 18 or "infant_passenger_id" not in each, "Only an adult holds an infant.")
            if offer.get("passenger_identity_documents_required"):
                papers = [set(paper) for paper in each.get("identity_documents", [])]
                whole = {"type", "unique_identifier", "issuing_country_code", "expires_on"}
                self.require(papers == [whole], "Each passenger needs one identity document.")
        held = sorted(each["infant_passenger_id"] for each in passengers if "infant_passenger_id" in each)
        self.require(
            held == sorted(key for key in ages if ages[key] in (0, 1)), "Each infant needs one adult."
        )

    def _pay(self, payment, total):
        self.require(set(payment) == {"type", "amount", "currency"}, "A payment has three fields.")
        self.require(payment["type"] == "balance" and isinstance(payment["amount"], str), "Bad payment.")
        if (payment["amount"], payment["currency"]) != (total, self.currency):
            raise Declined("payment_amount_does_not_match_order_amount")
        if self.balance is not None:
            if self.balance < Decimal(total):
                raise Declined("insufficient_balance")
            self.balance -= Decimal(total)

    def _open_order(self, live, key, action):
        order = self._order(live, key)
        if order["cancelled_at"]:
            raise Declined("already_cancelled")
        if action not in order["available_actions"]:
            raise Declined("order_not_changeable" if action == "change" else "order_not_cancellable")
        return order

    def _quote(self, prefix, order, **fields):
        made = {"id": self._id(prefix), "order_id": order["id"], "live_mode": order["live_mode"]}
        return (
            made | {"expires_at": self._expiry(), "confirmed_at": None, "refund_to": self.refund_to} | fields
        )

    def _quote_cancellation(self, live, data):
        order = self._open_order(live, data.get("order_id"), "cancel")
        terms, refund = order["conditions"]["refund_before_departure"], None
        if terms:
            kept = terms["penalty_amount"] if terms["allowed"] else order["total_amount"]
            refund = str(max(Decimal(order["total_amount"]) - Decimal(kept), Decimal(0)))
        quote = self._quote("ore", order, refund_amount=refund, refund_currency=refund and self.currency)
        return self.cancellations.setdefault(quote["id"], quote)

    def _cancel(self, live, key):
        quote = _own(self.cancellations, key, live)
        order = self._open_order(live, quote["order_id"], "cancel")
        _unexpired(quote, "order_cancellation_expired")["confirmed_at"] = datetime.now(UTC).isoformat()
        order.update(cancelled_at=quote["confirmed_at"], cancellation=quote, available_actions=[])
        return quote

    def _request_change(self, live, data):
        order = self._open_order(live, data.get("order_id"), "change")
        held, slices = {way["id"]: way for way in order["slices"]}, data.get("slices", {})
        removed = [held.get(way.get("slice_id")) for way in slices.get("remove", ())]
        self.require(
            removed and all(removed) and slices.get("add"), "Swap the order's own slices for others."
        )
        self.require(all(way.get("cabin_class") for way in slices["add"]), "A new slice needs a cabin.")
        fee = Decimal((order["conditions"]["change_before_departure"] or {}).get("penalty_amount") or 0)
        offers = []
        for rank, added in enumerate(self._alternatives(slices["add"], self.offer(order["offer_id"]))):
            difference = self.fare_difference + 10 * rank
            totals = {
                "change_total": difference + fee,
                "penalty_total": fee,
                "new_total": Decimal(order["total_amount"])
                + difference,  # without the penalty, as Duffel's is
            }
            offer = self._quote("oco", order, slices={"add": added, "remove": removed})
            for name, amount in totals.items():
                offer |= {f"{name}_amount": f"{amount:.2f}", f"{name}_currency": self.currency}
            offers.append(self._change_offers.setdefault(offer["id"], offer))
        return {"id": self._id("ocr"), "order_id": order["id"], "order_change_offers": self._found(offers)}

    def _quote_change(self, live, data):
        offer = _own(self._change_offers, data.get("selected_order_change_offer"), live)
        quote = offer | {"id": self._id("oce")}
        return self.changes.setdefault(quote["id"], quote)

    def _change(self, live, key, data):
        quote = _own(self.changes, key, live)
        if quote["confirmed_at"]:
            raise Declined("order_change_already_actioned")
        order = self._open_order(live, _unexpired(quote, "order_change_expired")["order_id"], "change")
        is_due = Decimal(quote["change_total_amount"]) > 0
        self.require(("payment" in data) == is_due, "A payment goes with a positive total, and only then.")
        if is_due:
            self._pay(data["payment"], quote["change_total_amount"])
        kept = [way for way in order["slices"] if way not in quote["slices"]["remove"]]
        added = [{**way, "id": self._id("sli"), "changeable": True} for way in quote["slices"]["add"]]
        order.update(slices=kept + added, total_amount=quote["new_total_amount"])
        quote["confirmed_at"] = datetime.now(UTC).isoformat()
        return quote


def _own(things, key, live):
    """Test and live data are out of each other's sight."""
    if not things.get(key) or things[key]["live_mode"] != live:
        raise Declined("not_found", 404)
    return things[key]


def _unexpired(thing, code):
    if datetime.fromisoformat(thing["expires_at"]) <= datetime.now(UTC):
        raise Declined(code)
    return thing
