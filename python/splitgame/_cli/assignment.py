"""`splitgame assignment`: write a handout, a starter file, its tests, and the zip to hand out."""

import argparse
import contextlib
import re
from pathlib import Path

from .._base.decoding import decoded
from .._base.files import written_whole
from .._base.text import listed, show
from .._families import registry
from .._game import Game
from ..grading._assignments import NAMES, assignment
from ..grading._assignments.any_game import own_rules
from ..grading._assignments.autograder import ZIP_NAME, autograder
from ..grading._assignments.handout import HANDOUT_NAME, handout
from ..grading._assignments.words import LARGEST_MIN_PART
from .options import add_rule_options, varied


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add this subcommand's arguments."""
    parser.add_argument("name", choices=NAMES, help="which assignment")
    parser.add_argument("folder", type=Path, metavar="DIR", help="where to write it")
    parser.add_argument("--solution", action="store_true", help="also write a model answer")
    parser.add_argument(
        "--program",
        action="store_true",
        help="chips: ask for a program in Python, C, C++ or Java that prints the winner",
    )
    parser.add_argument(
        "--gradescope",
        action="store_true",
        help=f"also write DIR/{ZIP_NAME}, from the tests in DIR as they stand",
    )
    parser.add_argument("--game", help=f"{registry.spellings()} (default: the assignment's own)")
    add_rule_options(parser)


def run(options: argparse.Namespace) -> None:
    """Write the files that are missing, and the zips afresh."""
    folder: Path = options.folder
    if options.program and options.name != "chips":
        raise ValueError(f"--program is for chips; {options.name} asks for functions")
    game = _game(options)
    own = own_rules(options.game or "", game)
    texts = assignment(options.name, game, own, program=options.program, solution=options.solution)
    present = [name for name in texts if (folder / name).exists() or (folder / name).is_symlink()]
    missing = {name: text.encode() for name, text in texts.items() if name not in present}
    # Files that are as they would be written stay, so that --solution can be added later.
    edited = [name for name in present if not _holds(folder / name, texts[name])]
    if edited and (missing or _has_other_rules(options, texts)):
        raise ValueError(
            f"{folder} already has {listed(edited)}, and nothing is overwritten; name a new folder"
        )
    files = missing | {HANDOUT_NAME: handout(folder, options.name, missing)}
    _write_all(folder, files)
    if options.gradescope:
        _write_all(folder, {ZIP_NAME: autograder(folder, texts)})
    if edited:
        print(f"It holds your {listed(edited)}, not what these options would have written.")
    print(f"Give students {HANDOUT_NAME}, and nothing else from the folder.")


def _game(options: argparse.Namespace) -> Game:
    if options.name == "coins" and (options.unequal or options.min_part is not None):
        raise ValueError("--unequal and --min-part vary only chips and sashimi, not coins")
    if options.min_part is not None and not 1 <= options.min_part <= LARGEST_MIN_PART:
        given = show(options.min_part)
        raise ValueError(f"--min-part must be from 1 to {LARGEST_MIN_PART}, not {given}")
    usual = "coins" if options.name == "coins" else "split"
    return varied(registry.parse(usual if options.game is None else options.game), options)


def _has_other_rules(options: argparse.Namespace, texts: dict[str, str]) -> bool:
    """Whether options are given that the folder's tests were not written for."""
    if not any([options.game, options.misere, options.unequal, options.min_part, options.program]):
        return False
    name = f"test_{options.name}.py"
    tests = decoded((options.folder / name).read_bytes())
    return any(line not in tests for line in re.findall("GAME = .*|assert_program", texts[name]))


def _holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes().replace(b"\r\n", b"\n") == text.encode()


def _write_all(folder: Path, files: dict[str, bytes]) -> None:
    """Write all the files, or leave everything as it was."""
    with contextlib.ExitStack() as undo:
        for place in reversed([folder, *folder.parents]):
            if not place.is_dir():
                place.mkdir()
                undo.callback(place.rmdir)
        # No draft takes its file's place until all are written.
        with contextlib.ExitStack() as drafts:
            for name, data in files.items():
                if not (folder / name).exists():
                    undo.callback((folder / name).unlink, missing_ok=True)
                file = drafts.enter_context(written_whole(folder / name))
                file.write(data)
                file.flush()
        undo.pop_all()
    for name in files:
        print(f"Wrote {folder / name}")
