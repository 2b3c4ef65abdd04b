"""Made-up writers, each of whom a program gives its own favourite words."""

import random
import re

_WORDS = re.findall(
    r"\w+",
    """dog boat aunt kettle shed crow road coat window garden pillow market bridge uncle ladder basket river candle
    jacket meadow hammer pocket wagon orchard mirror bottle carpet engine forest harbour island kitchen lemon needle
    pencil rabbit saddle table valley whistle anchor blanket cousin dinner farmer goose helmet jungle quilt zebra""",
)


def essay(writer, seed, sentences=30):
    """Sentences of exactly eleven words."""
    favourites, draw = random.Random(writer).sample(_WORDS, 12), random.Random(f"{writer} {seed}")
    return " ".join(
        "The {} of a {} was by the {} and {}.".format(*draw.choices(favourites, k=4)) for _ in range(sentences)
    )
