"""Who may do what. Every route and socket is tried as each kind of person, and one with no row here fails."""

import asyncio
from itertools import product

import pytest
from channels.testing import WebsocketCommunicator
from django.template import engines
from django.test import Client
from django.urls import reverse

from agent import turns
from agent.consumers import NO_TRIP, SIGNED_OUT
from agent.threads import quickly
from tests.conftest import PASSWORD
from tests.page_kit import joined
from tests.permissions import world
from tests.permissions.trying import Answer, attempt, routes, rows_in
from trips import changes
from trips.alerts import watching
from trips.sharing import links
from voyager.asgi import application
from voyager.urls import websocket_urlpatterns

YES, SIGN_IN, HIDDEN, NO = Answer.YES, Answer.SIGN_IN, Answer.HIDDEN, Answer.NO

# The link holder has an account, and has opened the trip's public link.
# fmt: off
PEOPLE =       ("anonymous", "stranger", "link holder", "viewer", "editor", "owner")
ANYONE =       (YES,         YES,        YES,           YES,      YES,      YES)
ANY_ACCOUNT =  (SIGN_IN,     YES,        YES,           YES,      YES,      YES)
MEMBERS =      (SIGN_IN,     HIDDEN,     HIDDEN,        YES,      YES,      YES)
EDITORS =      (SIGN_IN,     HIDDEN,     HIDDEN,        NO,       YES,      YES)
OWNER =        (SIGN_IN,     HIDDEN,     HIDDEN,        NO,       NO,       YES)
BUT_OWNER =    (SIGN_IN,     HIDDEN,     HIDDEN,        YES,      YES,      NO)
BUT_EDITOR =   (SIGN_IN,     HIDDEN,     HIDDEN,        YES,      NO,       YES)
OWNERS_THING = (SIGN_IN,     HIDDEN,     HIDDEN,        HIDDEN,   HIDDEN,   YES)
NO_ACCOUNT =   (SIGN_IN,     NO,         NO,            NO,       NO,       NO)
NOT_THERE =    (HIDDEN,      HIDDEN,     HIDDEN,        HIDDEN,   HIDDEN,   HIDDEN)
# fmt: on

# A row is a method, a route and its values. {Names}, *forms and unstated parts of an address are things in
# tests/permissions/world.py; a list there gives a try for each. A POST that is let in must change something,
# which shows that the request is a real one. "POST?" need only reach its form.
TABLE = {
    ANYONE: """
        GET   manifest
        GET   worker
        GET   offline_home
        GET   /favicon.ico
        GET   calendar_feed            token={feed_token}
        GET   sharing:public           token={public_token}
        GET   sign_up_invitation       token={sign_up_token}
        GET   sharing:invitation       token={invitation_token}
        POST? sharing:invitation       token={invitation_token} name=Guest
        GET   alerts:unsubscribe       ?token={unsubscribe_token}
        POST  alerts:unsubscribe       ?token={unsubscribe_token}
    """,
    NOT_THERE: """
        # One kind of secret opens nothing else.
        GET   calendar_feed            token={public_token}
        GET   sharing:public           token={trip_id}
        GET   sharing:public           token={invitation_token}
        POST  sharing:invitation       token={public_token} name=Guest
        POST  alerts:unsubscribe       ?token={public_token}
        POST  first_admin              token={public_token}
        GET   sign_up_invitation       token={invitation_token}
    """,
    ANY_ACCOUNT: """
        GET   home
        POST? home
        GET   current_trip
        GET   new_trip
        POST? new_trip
        GET   import_trip
        POST? import_trip
        GET   account
        POST  account                  currency=EUR locale=en_GB
        GET   first_admin              token={admin_token}
        POST  first_admin              token={admin_token}
        GET   knowledge:policies
        GET   knowledge:policy         slug={policy}
        GET   passengers:list
        GET   passengers:add
        POST  passengers:add           *passenger_form
        GET   memory:list
        GET   memory:add               kind=like
        POST  memory:add               kind=like value=hiking
        POST? memory:undo
        GET   tastes:page
        POST  tastes:switch
        POST  tastes:reset
        GET   alerts:list
        GET   sharing:arrive
        GET   your_data:download
        POST? your_data:download       password={password}
        GET   your_data:delete
        POST  your_data:delete         password={password} {trip_id}=delete {booked_trip}=delete
    """,
    NO_ACCOUNT: """
        POST  your_data:download       password=wrong
        POST  your_data:delete         password=wrong {trip_id}=delete {booked_trip}=delete
    """,
    OWNERS_THING: """
        GET   passengers:edit
        POST  passengers:edit          *passenger_form
        GET   passengers:delete
        POST  passengers:delete
        GET   memory:edit
        POST  memory:edit              value=hiking
        POST  memory:delete
        POST  alerts:change            stop=1
    """,
    MEMBERS: """
        GET   trip
        GET   offline_trip
        GET   turns
        GET   trips:panel              name={tabs}
        GET   trips:compare
        GET   trips:today
        GET   trips:weather
        GET   trips:revisions
        GET   trips:budget
        GET   trips:memory             card_id={fact_card}
        GET   trips:preview            card_id={preview}
        GET   trips:destinations       card_id={ideas}
        GET   trips:listing            card_id={stays}
        GET   trips:more               card_id={stays}
        GET   trips:trip_file
        GET   trips:trip_file          trip_id={booked_trip}
        GET   trips:export_sheet
        GET   trips:export             trip_id={booked_trip} extension=md
        POST  trips:email_trip         address=friend@example.com
        POST? trips:open_feed
        POST? trips:close_feed
        GET   bookings:proposal        trip_id={booked_trip}
        GET   trips:panel              trip_id={booked_trip} name=bookings
        GET   sharing:sheet
        GET   sharing:ask_to_leave
        GET   opinions:thread
        GET   opinions:said
        POST  opinions:comment         text=Lovely
        POST  opinions:vote            offer={other_stay}
        GET   expenses:download
        GET   expenses:card            card_id={expense}
        GET   alerts:sheet             id={stay}
        POST  alerts:save              id={stay} target=10
    """,
    EDITORS: """
        GET   trips:sheet              name={sheets} id={train}
        GET   trips:nearby             id={visit}
        GET   paste_confirmation
        POST? read_confirmation
        POST  trips:select             id={other_stay}
        POST  trips:plan_destination   suggestion={ideas} place={idea}
        POST  trips:remove             id={visit}
        POST  trips:pin                id={visit}
        POST  trips:shelve             id={visit}
        POST? trips:replan             day={day1}
        POST  trips:repair             id={visit} remedy=shelve
        POST? trips:refresh_prices
        POST  trips:rename             title=Ours
        POST  trips:undo               number={revision}
        POST  trips:apply_preview      id={preview}
        POST  trips:discard_preview    id={preview}
        POST  trips:save_brief         *brief_form
        POST  trips:save_allowances    food_per_day=12
        POST  trips:search             kind=stays
        POST  trips:search_other       kind=stays stop=0 first={day0} last={day1}
        POST  trips:compare_dates      reach=1
        POST  trips:try_dates          days=1 start={day1}
        POST  trips:move               id={visit} day={day1} time=15:05
        POST  trips:reorder            id={visit} day={day1}
        POST  trips:nudge              id={visit} way=later
        POST  trips:swap               id={visit} new={nearby}
        POST  trips:save_note          text=Umbrellas seen={revision}
        POST  trips:remove_memo        id={memo}
        POST  trips:add_activity       title=Picnic idea=on
        POST  trips:set_departure      id={train} departs=09:16
        POST  trips:add_journey        mode=train origin=Berlin destination=Prague day={day0} currency=EUR
        POST  trips:add_stay           title=Flat check_in={day0} check_out={day2} currency=EUR
        POST  trips:add_reservation    title=Concert day={day1} starts=21:00 currency=EUR
        POST  trips:set_price          id={train} price=90 currency=USD
        POST  trips:forget_price       trip_id={booked_trip} id={repriced}
        POST  bookings:book            id={stay}
        GET   bookings:passenger_sheet
        POST  bookings:add_passenger   *passenger_form
        GET   expenses:form            id={expense}
        GET   expenses:sheet           person={person}
        POST  expenses:save            *expense_form
        POST  expenses:delete          id={expense} version=1
        POST  expenses:add_people      names=Granny
        POST  expenses:save_person     id={person} name=Granny
        POST  expenses:remove_person   id={person}
        POST  expenses:set_currency    currency=EUR
    """,
    OWNER: """
        POST  trips:set_status         status=archived
        POST  trips:delete
        POST  sharing:invite           role=editor address=friend@example.com name=Host
        POST  sharing:revoke           id={invitation}
        POST  sharing:set_role         id={viewer} role=editor
        GET   sharing:ask_to_remove    id={viewer}
        POST  sharing:remove           id={viewer}
        GET   sharing:ask_to_hand_over id={viewer}
        POST  sharing:hand_over        id={viewer}
        POST  sharing:open_link        trip_id={booked_trip}
        POST  sharing:close_link
        POST  opinions:delete          comment_id={owners_comment}
        # A booking is its traveller's alone, and here that is the owner.
        GET   bookings:change_sheet    trip_id={booked_trip}
        POST  bookings:change          trip_id={booked_trip} id={booking_id} start={day0} end={day1}
        POST? bookings:cancel          trip_id={booked_trip} id={booking_id}
        POST? bookings:fetch_terms     trip_id={booked_trip} id={proposal_id}
        POST  bookings:approve         trip_id={booked_trip} id={proposal_id}
        POST  bookings:decline         trip_id={booked_trip} id={proposal_id}
    """,
    BUT_OWNER: """
        POST  sharing:leave
    """,
    BUT_EDITOR: """
        POST  opinions:delete          comment_id={viewers_comment}
    """,
}

# For each socket, who may listen, and whose messages may change the trip.
SOCKETS = {"/trips/<slug:trip_id>/socket/": {"listen": MEMBERS, "change": EDITORS}}

# Whole groups: the admin's routes are for staff, and allauth's need an account unless they lead to one.
ENTRANCES = {
    "account_login",
    "account_signup",
    "account_logout",
    "account_inactive",
    "account_confirm_email",
    "account_email_verification_sent",
    "account_confirm_login_code",
    "account_reset_password",
    "account_reset_password_done",
    "account_reset_password_from_key",
    "account_reset_password_from_key_done",
}

ROWS = [(row, expected) for expected, block in TABLE.items() for row in rows_in(block)]
ADMIN = [route for route in routes() if route.name.startswith(("admin:", "/admin/"))]
ALLAUTH = [route for route in routes() if route.module.startswith("allauth.") and route not in ADMIN]
OURS = {route.name: route for route in routes() if route not in (*ADMIN, *ALLAUTH)}


@pytest.fixture
def people(user, stranger, django_user_model):
    others = {
        who: django_user_model.objects.create_user(f"{who.replace(' ', '-')}@example.com", PASSWORD)
        for who in ("link holder", "viewer", "editor")
    }
    return {"anonymous": None, "stranger": stranger, **others, "owner": user}


def cookies_of(people, public_token=None):
    jars = {}
    for who in PEOPLE:
        client = Client()
        if people[who]:
            client.force_login(people[who])
        if who == "link holder" and public_token:
            assert client.get(reverse("sharing:public", args=[public_token])).status_code == 200
        jars[who] = {name: morsel.value for name, morsel in client.cookies.items()}
    return jars


def test_every_route_has_an_expectation_and_every_expectation_a_route():
    assert {row.route for row, _ in ROWS} == set(OURS)
    assert len(OURS) + len(ADMIN) + len(ALLAUTH) == len(list(routes())), "Two routes share a name."
    assert {f"/{socket.pattern}" for socket in websocket_urlpatterns} == set(SOCKETS)
    assert {route.name for route in ALLAUTH} >= ENTRANCES


def test_each_route_lets_in_only_those_whom_it_should(people, monkeypatch, settings, tmp_path):
    settings.VOYAGER_DATA_DIR = tmp_path
    settings.REDIS_URL = ""  # so that an email is sent at once, not by a worker
    engines.all()  # or a filter would be registered with the patch below, and keep it
    monkeypatch.setattr(watching, "obstacle", lambda item: "")  # sample prices can't be watched
    monkeypatch.setattr(turns, "launch", lambda turn: None)
    things = world.build(people["owner"], people["editor"], people["viewer"])
    jars, faults = cookies_of(people, things["public_token"]), []
    for row, answers in ROWS:
        for address, data in row.requests(OURS[row.route], things):
            for who, expected in zip(PEOPLE, answers, strict=True):
                (tmp_path / "first_admin_token").write_text(things["admin_token"])  # no rollback restores it
                tried = attempt(jars[who], row.method, address, data)
                secrets = world.secrets_from(who, things, address, is_let_in=expected == YES)
                if fault := tried.fault(expected, must_write=row.must_write, secrets=secrets):
                    faults.append(f"{row.method} {address} ({row.route}): {who} {fault}")
    for route in OURS.values():
        listed = [row for row, _ in ROWS if row.route == route.name]
        for method in {"GET", "POST"} - {row.method for row in listed}:
            tried = attempt(jars["owner"], method, *listed[0].requests(route, things)[0])
            if tried.status != 405 and route.name != "/favicon.ico":
                faults.append(
                    f"{method} {route.name} is answered with {tried.status}, and has no expectation"
                )
    assert not faults, "\n".join(faults)


def test_the_admin_is_for_staff_alone(people):
    jars, owner = cookies_of(people), people["owner"]
    changes.create(owner)
    for route, (method, who) in product(ADMIN, [*product(["GET"], PEOPLE), ("POST", "owner")]):
        tried = attempt(jars[who], method, route.example(owner.pk), {"post": "yes"})
        assert tried.answer in (SIGN_IN, NO) or route.name == "admin:logout", (route.name, method, who)
        assert not tried.written, (route.name, method, who)


def test_allauths_pages_need_an_account_unless_they_lead_to_one(people):
    jars = cookies_of(people)
    for route, method, who in product(ALLAUTH, ("GET", "POST"), PEOPLE):
        tried = attempt(jars[who], method, route.example(1), {})
        assert tried.status < 500, (route.name, method, who)
        assert who == "owner" or people["owner"].email not in tried.text, (route.name, method, who)
        if route.name not in ENTRANCES:
            assert (tried.answer == SIGN_IN) == (who == "anonymous"), (route.name, method, who)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("path", SOCKETS)
async def test_each_socket_serves_only_those_whom_it_should(people, path):
    def shared_trip():
        access = changes.create(people["owner"])
        joined(access, people["editor"], "editor")
        joined(access, people["viewer"], "viewer")
        return access, cookies_of(people, links.turn_on(access).token)

    access, jars = await quickly(shared_trip)
    trip = access.trip
    for number, who in enumerate(PEOPLE):
        cookie = "; ".join(f"{name}={value}" for name, value in jars[who].items())
        headers = [(b"host", b"localhost"), (b"origin", b"http://localhost"), (b"cookie", cookie.encode())]
        socket = WebsocketCommunicator(application, path.replace("<slug:trip_id>", trip.pk), headers)
        await socket.connect(10)
        first = await socket.receive_output(10)
        heard = {None: YES, SIGNED_OUT: SIGN_IN, NO_TRIP: HIDDEN}[first.get("code")]
        assert heard == SOCKETS[path]["listen"][number], who

        revisions = await quickly(trip.revisions.count)
        await socket.send_json_to({"action": "send", "message": f"Our budget is ${number + 1}000"})
        if heard == YES:
            async with asyncio.timeout(30):
                while not await quickly(trip.turns.filter(author=people[who], status="done").exists):
                    await asyncio.sleep(0.05)
        await socket.disconnect(timeout=10)
        assert await quickly(trip.turns.filter(author=people[who]).exists) == (heard == YES), who
        changed = await quickly(trip.revisions.count) > revisions
        assert changed == (SOCKETS[path]["change"][number] == YES), who
