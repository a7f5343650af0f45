"""The words around a name that show it to be a place, and what it is to the trip."""

import re

from agent.engines.offline.text import TAKEN

FROM = (
    r"(?:from|out of|(?:live|living|resid(?:e|ing|ents?)|based|located|currently"
    r"|i'm|i am|we're|we are) (?:in|near)"
    r"|(?:start|begin|commenc|originat|depart|leav|set off|setting off|kick)\w{0,4}(?: off)?"
    r"(?: (?:our|my|the) (?:trip|journey|travels?|adventure))?(?: in| at)|leav(?:e|es|ing)|depart(?:s|ing)?"
    r"|(?:home|origin|(?:departure|starting|home) (?:city|point|town|airport|location))"
    r"(?: is| will be| being|:| to| of))(?: the city of)?"
)
SURELY_TO = (
    r"(?:trip|go|going|went|travel\w{0,4}|fly|flying|flights?|head\w{0,3}|getaway|holiday|vacation|journey"
    r"|tickets?|train|drive|weekend|off|us|me) to|(?:days?|nights?|weeks?|weekend|fortnight|month|holiday"
    r"|vacation|honeymoon|hotels?|cities|towns|break) in|from [\w .']{2,30} to|destination(?: is| being|:)"
)
TO = (
    r"to|into|towards?|(?<!interested )in|within|around|across|throughout|through|via|at|near|for|of"
    r"|visit(?:ing)?|explor(?:e|ing)|see(?:ing)?|tour(?:ing)?|cover(?:ing)?|do|add|include|including|skip"
    r"|drop|remove|swap|replace|with|about|make it|then|mean|meant|try|between"
)
VISITING = r"to|in|for|reach|visit(?:ing)?|explor(?:e|ing)|cover(?:s|ing)"
PERSON = r"with|me and|my \w{2,12},?|named|called|i'm|i am|name is"
AS_ORIGIN = r"(?:as|is|being) (?:the|our|my) (?:start\w{0,3}|origin|departure|point of departure|home)"
LISTED = r"(?:,|,? (?:and|or|then|and then|plus)|[:/&+(-])"
THEN_DETAILS = (
    rf"(?:[,:;-]? ?(?:(?:in|for|from|on|at|over|with|around|this|next|to) ){{1,2}}(?:the |a )?"
    rf"|[,:;-]? ?){TAKEN}"
)
FREE_STANDING = re.compile(
    r" ?(?:$|[^\w ]|(?:in|for|from|on|at|to|and|or|then|with|by|next|this|instead|please|too|as|we|i|over)\b"
    r"(?! see| know))"
)
SIGHT = re.compile(
    r" (?:museums?|tower|cathedral|palace|castle|zoo|aquarium|bridge|eye|hotel|airlines|airways|opera"
    r"|dollars?)\b"
)
