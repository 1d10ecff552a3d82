"""When code has run too long: by processor time, so that the machine's load decides nothing."""

import time

# Code that gets less than this share of a processor is waiting, and not merely crowded out.
LEAST_SHARE = 0.01
TIMEOUTS_TO_WAIT = 4  # how many timeouts it may wait for
_LEAST_WAIT = 2.0


class Allowance:
    """Seconds of processor time, with a clock behind them for code that only waits."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._longest_wait = max(TIMEOUTS_TO_WAIT * timeout, _LEAST_WAIT)
        self._seen_working = time.monotonic()
        self._used_then = 0.0

    def is_spent(self, used: float) -> bool:
        """Whether code that has used this much processor time must stop."""
        now = time.monotonic()
        if used - self._used_then > LEAST_SHARE * self._longest_wait:
            self._seen_working, self._used_then = now, used
        return used > self._timeout or now - self._seen_working > self._longest_wait
