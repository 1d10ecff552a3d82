"""The zip that students get. It holds only what is on a list, and says what was handed out."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from .held_back import without_held_back

HANDOUT_NAME = "handout.zip"
_COMMENT = b"Written by splitgame assignment"
_ALLOWED = ("handout.md", "starter.py", "test_{}.py", "rules.py", "pytest.ini")


def handout(folder: Path, assignment: str, new: Mapping[str, bytes]) -> bytes:
    """The zip of a folder's allowed files as they stand, and of those about to be written there.

    A file that the instructor has put in the zip stays, as the folder has it if it does.
    """
    members = {}
    if (old := folder / HANDOUT_NAME).exists():
        with _opened(old) as archive:
            if archive.comment != _COMMENT:
                raise ValueError(f"{old} was not written by this command, so it is left as it is")
            members = {name: archive.read(name) for name in archive.namelist()}
    allowed = [name.format(assignment) for name in _ALLOWED]
    members = {name: data for name, data in members.items() if name not in allowed}
    for name in [*allowed, *members]:
        if name in new:
            members[name] = new[name]
        elif (file := folder / name).is_file():
            members[name] = file.read_bytes()
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.comment = _COMMENT
        for name, data in sorted(members.items()):
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100644 << 16
            is_test = Path(name).match("test_*.py")
            shown = without_held_back(folder / name, data) if is_test else data
            archive.writestr(member, shown, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def is_held_back(test: Path, top: Path) -> bool:
    """Whether a file of tests is in an assignment whose handout lacks it, at or below `top`."""
    for folder in test.parents:
        if (path := folder / HANDOUT_NAME).is_file():
            with _opened(path) as archive:
                name = f"/{test.relative_to(folder).as_posix()}"
                return not any(f"/{member}".endswith(name) for member in archive.namelist())
        if folder == top or (folder / "handout.md").is_file():
            break
    return False


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except zipfile.BadZipFile as error:
        raise ValueError(
            f"{path} is damaged ({error}); delete it, and run `splitgame assignment` again"
        ) from None
