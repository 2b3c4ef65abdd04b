"""The commonest words of English prose."""

import re

FUNCTION_WORDS = frozenset(
    re.findall(
        r"\S+",
        """a about after all also an and any are as at be because been before between but by can could did do does
        don't each for from had has have he her him his how i i'm if in into is it it's its may me more most my no
        not of on one only or other our out over she should so some such than that the their them then there these
        they this those through to up us very was we were what when which while who will with would you your""",
    )
)
