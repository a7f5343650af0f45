from django import template

from agent.privacy.spans import in_words

register = template.Library()
register.filter("kinds_in_words", in_words)
