"""Saving marks costs the same for each student, and loses none however the run ends."""

from pathlib import Path

import pytest
from course import grade, scores

from splitgame._cli import grade as command
from splitgame.grading._marking import marksheet
from splitgame.grading._marking.download import Download
from splitgame.grading._marking.layouts import Entry
from splitgame.grading._marking.marksheet import Marksheet, open_marksheet
from splitgame.grading._marking.record import Mark


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def begun(students, name="marks.csv"):
    keys = [f"{n:03}" for n in range(students)]
    sheet, entries = Marksheet(Path(name)), [Entry(key, key) for key in keys]
    sheet.begin(Download("plain", entries, [], "plain"), {"task": 10}, dict.fromkeys(keys, ""))
    return sheet


def add(sheet, count):
    for key in [key for key in sheet.entries if key not in sheet.marks][:count]:
        sheet.add(key, Mark(key, score=10))


def test_the_bytes_written_are_a_few_times_those_kept(monkeypatch):
    sizes, write = [], marksheet.write_whole
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    monkeypatch.setattr(
        marksheet, "write_whole", lambda path, data: (sizes.append(len(data)), write(path, data))
    )
    add(sheet := begun(150), 150)
    sheet.finish()
    assert len(scores()) == 150
    assert sum(sizes) < 4 * sum(file.stat().st_size for file in Path().rglob("*.*"))


def test_a_run_that_is_killed_keeps_each_mark_but_one_that_was_cut_short():
    add(begun(9), 7)
    assert len(scores()) < 6
    journal = Path("marks_feedback/.marks.journal")
    journal.write_bytes(journal.read_bytes()[:-5])
    assert len(begun(9).marks) == len(scores()) == 6
    assert not journal.exists()


@pytest.mark.parametrize("error", [OSError(28, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize("writes", range(4))
def test_a_failed_write_leaves_whole_files_from_which_the_next_run_goes_on(
    error, writes, monkeypatch
):
    add(sheet := begun(4), 3)
    allowed = iter(range(writes))

    def fsync(descriptor):
        if next(allowed, None) is None:
            raise error

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", fsync)
        with pytest.raises(type(error)):
            add(sheet, 1)
    assert len(scores()) == 2
    assert not list(Path().rglob("*.part"))
    assert len(begun(4).marks) == (4 if writes else 3)


def test_a_second_run_at_the_same_time_is_told_of_the_first(capsys):
    with open_marksheet(Path("out/marks.csv")):
        assert grade(options="--csv out/marks.csv") == 2
    assert "another `splitgame grade` is marking into" in capsys.readouterr().err
    assert not list(Path().iterdir())


@pytest.mark.parametrize(("gibibytes", "jobs"), [(64, 8), (2, 3), (0.5, 1)])
def test_the_usual_jobs_fit_in_a_containers_memory(gibibytes, jobs, monkeypatch, settings):
    settings.threads = 8
    monkeypatch.setenv("SPLITGAME_MEMORY_MB", "512")
    monkeypatch.setattr("splitgame._base.quota._limits", lambda *_: [[int(gibibytes * 2**30)]])
    assert command._usual_jobs() == jobs
