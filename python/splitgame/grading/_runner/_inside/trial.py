"""A throwaway process that tries each way of confining, and prints what it found."""

import json
import os
import sys
from pathlib import Path

from .messages import Rights

_NOBODY = 65534


def main() -> None:
    """Print the method that works or else the reason why none does, and the paths of Python."""
    prefixes = {sys.prefix, sys.base_prefix}
    parts = ("bin", "lib", "lib64", "pyvenv.cfg")
    paths: list[str | Path] = [
        *sys.path,
        *(Path(prefix, part) for prefix in prefixes for part in parts),
    ]
    paths += [sys.executable, Path(__file__).parents[3]]
    python = [os.path.realpath(path) for path in paths if os.access(path, os.F_OK)]
    method, reason = "none", ""
    try:
        method = _method()
    except (OSError, RuntimeError, ImportError) as error:
        reason = f"a trial of it met {error}" if getattr(error, "errno", 0) else str(error)
    print(json.dumps({"method": method, "reason": reason, "python": python}))


def _method() -> str:
    if sys.platform == "linux":
        from .restrict import Restrictor, has_landlock

        restrictor = Restrictor()
        if has_landlock():
            return "landlock"
        if os.geteuid() == 0:
            folders = [path for path in sys.path if Path(path).is_dir()]
            sys.path[:] = folders
            restrictor.prepare(Rights(writable=["/tmp"], account=_NOBODY))
            restrictor.apply()
            for path, entry in zip(folders, sys.path, strict=True):
                if not os.access(entry, os.R_OK):
                    raise OSError(f"it has no Landlock, and only root can read Python's {path}")
            return "account"
    raise OSError("it has no Landlock, and only root can give each submission an account")
