"""Gradescope: submission_number/, and submission_metadata.yml to say whose it is."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from ...._base.decoding import decoded
from ..files import own_files
from .entry import Entry, Reading, latest

_METADATA = "submission_metadata.yml"


def read(paths: list[Path]) -> Reading:
    """The students among the top level of a download."""
    by_name, entries = {path.name: path for path in paths}, []
    if _METADATA not in by_name:
        return Reading([], set())
    used = {by_name[_METADATA]}
    try:
        # This loader keeps every value as text; the others take the ID 0012345 for octal.
        loader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        for folder, facts in yaml.load(decoded(by_name[_METADATA].read_bytes()), loader).items():
            path = by_name.get(folder)
            work = Entry(folder, folder, own_files(path) if path and path.is_dir() else {}, folder)
            work.submitted = re.sub(r"\.\d+", "", facts.get(":created_at", ""))
            used |= {path} if path else set()
            for person in facts.get(":submitters") or [{}]:
                name, email = person.get(":name", ""), person.get(":email", "")
                who = person.get(":sid") or email or folder
                entries.append(replace(work, key=who, student=who, name=name, email=email))
        return Reading(latest(entries), used)
    except (yaml.YAMLError, AttributeError, TypeError) as error:
        cause = " ".join(str(error).split()) if isinstance(error, yaml.YAMLError) else "its shape"
        raise ValueError(
            f"{_METADATA} is not as Gradescope writes it ({cause}); export the submissions again"
        ) from None
