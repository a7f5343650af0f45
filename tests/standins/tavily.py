"""A stand-in for Tavily. Set `pages` to (title, url, content) triples to choose what every search finds."""

from urllib.parse import quote

from tests.standins.base import Response, StandIn

KEY = "tvly-stand-in-key"
FIELDS = {
    *("query", "search_depth", "topic", "max_results", "time_range", "include_domains", "exclude_domains"),
    *("include_answer", "include_raw_content", "auto_parameters"),
}


class TavilyStandIn(StandIn):
    def __init__(self):
        super().__init__()
        self.nothing = False
        self.pages = None

    @property
    def environment(self):
        return {"TAVILY_API_KEY": KEY, "TAVILY_BASE_URL": self.url}

    def refusal(self, reason):
        return Response({"detail": {"error": reason}}, 400)

    def answer(self, request):
        self.require((request.method, request.path) == ("POST", "/search"), "Not Found")
        if request.headers.get("Authorization") != f"Bearer {KEY}":
            return Response({"detail": {"error": "Unauthorized: missing or invalid API key."}}, 401)
        self.require(request.headers.get_content_type() == "application/json", "The body must be JSON.")
        body = request.json()
        query, most = body.get("query", ""), body.get("max_results", 5)
        self.require(body.keys() <= FIELDS, "Unknown field.")
        self.require(0 < len(query.strip()) <= 400, "The query must have 1 to 400 characters.")
        self.require(isinstance(most, int) and 0 <= most <= 20, "max_results must be from 0 to 20.")
        depth = body.get("search_depth", "basic")
        self.require(depth in ("basic", "advanced", "fast", "ultra-fast"), "Invalid search depth.")
        pages = self.pages or [
            (f"{query}: a guide", f"https://{site}.example/{quote(query[:40])}", f"On {query}. Entry is €18.")
            for site in ("guide", "visit", "news")
        ]
        results = [
            {"title": title, "url": url, "content": content, "score": 0.9, "raw_content": None}
            for title, url, content in ([] if self.nothing else pages[:most])
        ]
        return Response(
            {"query": query, "answer": None, "images": [], "results": results, "response_time": 0.8}
        )
