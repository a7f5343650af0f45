"""Read from the source. The import contract in pyproject.toml shuts these modules off from the agent."""

import ast
import re
from functools import cache

from tests.servers import CHECKOUT


@cache
def trees():
    paths = [
        path for top in ("voyager", "agent", "trips", "providers") for path in (CHECKOUT / top).rglob("*.py")
    ]
    return {path.relative_to(CHECKOUT).as_posix(): ast.parse(path.read_text()) for path in paths}


def modules_with(wanted):
    return {name for name, tree in trees().items() if any(map(wanted, ast.walk(tree)))}


def text_like(pattern):
    return lambda node: isinstance(node, ast.Constant) and re.search(pattern, str(node.value))


def call_to(*names):
    return lambda node: isinstance(node, ast.Call) and ast.unparse(node.func).endswith(names)


def test_order_payment_and_cancellation_paths_are_in_one_module():
    paths = text_like(r"/(orders|payments|order_cancellations|order_change\w*|actions/confirm)\b")
    assert modules_with(paths) == {"providers/sources/duffel/orders.py"}
    assert modules_with(call_to("post_once")) == {"providers/sources/duffel/orders.py"}


def test_one_view_approves_and_one_module_sends():
    assert modules_with(call_to("commit.approve")) == {"trips/bookings/views/approval.py"}
    assert modules_with(call_to("orders.place", "orders.change", "orders.cancel")) == {
        "trips/bookings/sellers.py"
    }


def test_only_the_ledger_marks_an_item_booked():
    def marks(node):
        return isinstance(node, ast.keyword) and node.arg == "booked" and ast.unparse(node.value) == "True"

    assert modules_with(marks) == {"trips/bookings/recording.py"}


def test_the_agent_cannot_get_round_the_contract_by_naming_a_module_or_a_job():
    assert not [name for name in modules_with(text_like(r"^trips\.bookings")) if name.startswith("agent/")]
