"""The one place where a user's bytes become text."""

import math

from charset_normalizer import from_bytes
from charset_normalizer.utils import any_specified_encoding

# Latin-1 takes any bytes. Under a code page that is not listed or declared, only words are garbled.
_ENCODINGS = ("utf_8", "utf_16", "utf_32", "cp1252", "latin_1")


def decoded(data: bytes) -> str:
    """The text of a file of numbers or of code, which may declare its encoding as Python's does."""
    declared = any_specified_encoding(b"\n".join(data[:1000].splitlines()[:2]))
    readings = from_bytes(
        data,
        steps=1,
        chunk_size=1,  # no judging by looks, under which short UTF-8 can lose to cp1252
        threshold=math.inf,
        cp_isolation=[*_ENCODINGS, declared or "ascii"],
        preemptive_behaviour=bool(declared),
    )
    return str(readings.best())
