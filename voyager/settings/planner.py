"""The model, the limits on a turn, and bookings."""

from voyager import environment as env

VOYAGER_MODEL = env.text("VOYAGER_MODEL", "claude-sonnet-5-6")
VOYAGER_MAX_TOOL_CALLS = env.number("VOYAGER_MAX_TOOL_CALLS", 8)
VOYAGER_WEB_SEARCHES_PER_TURN = env.number("VOYAGER_WEB_SEARCHES_PER_TURN", 3)
VOYAGER_TURN_SECONDS = env.number("VOYAGER_TURN_SECONDS", 180)
VOYAGER_MAX_MESSAGE_CHARS = env.number("VOYAGER_MAX_MESSAGE_CHARS", 4000)
VOYAGER_MESSAGES_PER_MINUTE = env.number("VOYAGER_MESSAGES_PER_MINUTE", 20)
VOYAGER_CONFIRMATIONS_PER_HOUR = env.number("VOYAGER_CONFIRMATIONS_PER_HOUR", 20)
# US dollars spent on Claude: by one turn, by one traveller in a day, and by everyone in a day.
VOYAGER_TURN_COST = env.dollars("VOYAGER_TURN_COST", "1.50")
VOYAGER_USER_DAILY_COST = env.dollars("VOYAGER_USER_DAILY_COST", "5")
VOYAGER_DAILY_COST = env.dollars("VOYAGER_DAILY_COST", "25")
VOYAGER_MODEL_PRICES = env.token_prices("VOYAGER_MODEL_PRICES")
ANTHROPIC_API_KEY = env.text("ANTHROPIC_API_KEY")
ANTHROPIC_BASE_URL = env.text("ANTHROPIC_BASE_URL")

VOYAGER_LIVE_ORDERS = env.flag("VOYAGER_LIVE_ORDERS")
VOYAGER_SPENDING_CAP = env.money("VOYAGER_SPENDING_CAP")
# The first encrypts, and any decrypts. With none, they are kept in the data folder.
VOYAGER_PASSENGER_KEYS = env.words("VOYAGER_PASSENGER_KEYS")
