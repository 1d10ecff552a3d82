"""What a student's code needs of the machine: libraries, compilers, and variables to find them."""

import functools
import os
import re
import shutil
import site
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from ._inside.places import resolved

SYSTEM = resolved(
    (
        *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/nix/store"),
        *("/proc", "/sys/devices/system", "/sys/fs/cgroup", "/sys/kernel/mm"),
        *("/var/lib/ghc", "/var/cache/fontconfig"),
    )
)
# Variables that lead to a toolchain. What they name may be read.
_PLACES = (
    *("PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "C_INCLUDE_PATH"),
    *("CPLUS_INCLUDE_PATH", "JAVA_HOME", "CLASSPATH", "GOROOT", "RUSTUP_HOME", "DOTNET_ROOT"),
)
_SETTINGS = (
    *("PYTHONHOME", "PYTHONNOUSERSITE", "LANG", "LC_ALL", "LC_CTYPE", "TZ"),
    *("SDKROOT", "DEVELOPER_DIR"),  # macOS
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "INCLUDE", "LIB", "LIBPATH"),
    *("PROCESSOR_ARCHITECTURE", "NUMBER_OF_PROCESSORS", "PYENV_VERSION"),
)
_FIXED = {
    "LANGUAGE": "C",  # a compiler's messages in one language
    "MPLBACKEND": "Agg",  # so that plt.show() opens no window
    "OMP_NUM_THREADS": "1",  # each thread's buffer would count against the memory limit
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",  # the same order of sets, and so the same mark, on every run
    "PYTHONUTF8": "1",
}
_WORD = re.compile(r"""[^\s=:;,'"|&<>()]+""")
_OPTION = re.compile(r"^-\w+(?=/)")  # as in -I/opt/include
_LIBRARIES = ("lib", "lib64", "libexec", "pkg")


def environment(variables: Iterable[str] = ()) -> dict[str, str]:
    """The environment of a student's process, with some more of this one's variables."""
    # These two are found through the home folder, and a student has another.
    found = {"PYTHONUSERBASE": site.getuserbase()}
    if (rustup := _home() / ".rustup").is_dir():
        found["RUSTUP_HOME"] = str(rustup)
    # An empty or a relative entry would stand for wherever the process starts.
    entries = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    if whole := [entry for entry in entries if Path(entry).is_absolute()]:
        found["PYTHONPATH"] = os.pathsep.join(whole)
    names = (*_PLACES, *_SETTINGS, *variables)
    return found | {name: os.environ[name] for name in names if name in os.environ} | _FIXED


def folders() -> tuple[Path, ...]:
    """The folders that the environment names for compilers."""
    values = environment()
    parts = (part for name in _PLACES for part in values.get(name, "").split(os.pathsep))
    return narrow(part.removesuffix("*") for part in parts if Path(part).is_absolute())


def narrow(paths: Iterable[str]) -> tuple[Path, ...]:
    """Some paths, but for any that would lay the whole of the user's home open."""
    return tuple(path for path in resolved(paths) if not _home().is_relative_to(path))


def named_in(commands: Iterable[str]) -> Iterator[str]:
    """The files and folders that the words of some commands name by a whole path."""
    for text in commands:
        for word in [text, *(_OPTION.sub("", word) for word in _WORD.findall(text))]:
            if Path(word).is_absolute() and len(Path(word).parts) > 2 and os.access(word, os.F_OK):
                yield word


def installations(commands: Iterable[str]) -> Iterator[Path]:
    """Where the programs of some commands are installed, each with its libraries."""
    words = {word for text in commands for word in [text, *_WORD.findall(text)]}
    found = [Path(file) for file in map(shutil.which, words) if file and Path(file).is_absolute()]
    for program in [*found, *resolved(found)]:
        yield program
        top = program.parents[1] if program.parent.name in ("bin", "shims") else None
        if top and (top == _home() / ".local" or _home().is_relative_to(top)):
            yield from (top / name for name in _LIBRARIES)
        elif top and any((top / name).is_dir() for name in _LIBRARIES):
            yield top


@functools.cache
def system_secrets() -> tuple[Path, ...]:
    """What the system's settings hold that is not for everyone, though root could read it."""
    found = (path for depth in ("*", "*/*") for path in Path("/etc").glob(depth))
    return tuple(p for p in found if os.access(p, os.R_OK) and not p.stat().st_mode & stat.S_IROTH)


@functools.cache
def font_lists() -> list[Path]:
    """What matplotlib knows of the fonts. In an empty home it would take seconds to find again."""
    import matplotlib.font_manager  # which writes the list, if there is none

    return list(Path(matplotlib.get_cachedir()).glob("fontlist-*.json"))


def _home() -> Path:
    return Path(os.path.realpath(os.path.expanduser("~")))  # noqa: PTH111 - it may have none
