"""A course system's download is split into students, each with their own files."""

import zipfile
from pathlib import Path

import pytest
from course import save, save_zip
from downloads import make_downloads

from splitgame.grading._marking import download as downloads
from splitgame.grading._marking.download import copy_work, open_download
from splitgame.grading._marking.files import own_files

LAYOUTS = {
    "canvas.zip": "canvas",
    "moodle.zip": "moodle",
    "moodle_flat.zip": "moodle",
    "blackboard.zip": "blackboard",
    "gradescope.zip": "gradescope",
    "github_classroom.zip": "classroom",
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def opened(path, chosen=None, earlier=None, users=()):
    return open_download(Path(path), Path("scratch"), (), chosen, earlier, users)


def read(files, **choice):
    """The layout of some files, and the content of each student's."""
    save({f"class/{name}": text for name, text in files.items()})
    download = opened("class", **choice)
    return download.layout, {
        entry.student: {name: file.read_text() for name, file in entry.files.items()}
        for entry in download.entries
    }


@pytest.mark.parametrize("unpacked_in", [None, "class", "class/again"])
@pytest.mark.parametrize("name", LAYOUTS)
def test_each_student_has_their_last_attempt_under_their_own_names(name, unpacked_in):
    verdicts = make_downloads(".", "right", "wrong")[name]
    if unpacked_in:
        with zipfile.ZipFile(name) as archive:
            archive.extractall(unpacked_in)
    download = opened("class" if unpacked_in else name)
    assert (download.layout, download.left_out) == (LAYOUTS[name], [])
    entries = {entry.student: entry for entry in download.entries}
    assert entries.keys() == verdicts.keys()
    for student, verdict in verdicts.items():
        files = entries[student].files
        assert (files.get("starter.py") or files["my_lab_2.py"]).read_text() == verdict
        known = {"starter.py", "my_lab_2.py", "helpers.py", "README.md", "test_homework.py"}
        assert files.keys() <= known
    assert ("helpers.py" in files) == (name != "gradescope.zip")
    assert ("Late" in entries[student].note) == (name == "canvas.zip")


@pytest.mark.parametrize(
    "names",
    [
        ["hw-ann/a.py", "hw-bob/a.py"],
        ["hw-ann/.git/HEAD", "hw-ann/a.py"],
        ["ann/.git/HEAD", "bob/.git/HEAD"],
        ["submission_1/a.py", "submission_2/a.py"],
        ["lee_4101_880011_hw.py", "ann.py", "bob.py"],
        ["a@example.edu.py", "b@example.edu.py"],
    ],
    ids=lambda names: names[0],
)
def test_names_that_any_class_might_have_stay_as_they_are(names):
    layout, students = read(dict.fromkeys(names, ""))
    assert layout == "plain"
    assert students.keys() == {name.partition("/")[0].removesuffix(".py") for name in names}


@pytest.mark.parametrize(
    ("layout", "names"),
    [
        ("canvas", ["lee_2024_01_hw.py"]),
        ("canvas", ["lee_2024_11_hw.py", "kim_2025_12_hw.py"]),
        ("canvas", ["lee_2024_101_hw.py", "kim_2024_102_hw.py"]),
        ("canvas", ["lee_1234567_101_hw.py", "kim_7654321_101_hw.py"]),
        ("canvas", ["lee_1234567_20260301_hw.py", "kim_7654321_20260302_hw.py"]),
        ("canvas", ["1234567_101_hw.py", "7654321_102_hw.py"]),
        ("canvas", ["Lee_4101_880011_hw.py"]),
        ("canvas", ["lee_4101_880011_hw.py", "ann.py"]),
        ("blackboard", ["hw_lee_final_2026-03-02-09-15-30_a.py"]),
        ("autolab", ["a@example.edu_1_mine.py", "b@example.edu_2_lab.py"]),
        ("brightspace", [f"1-{n} - A - Mar 2, 2026 905 AM - a.py" for n in (8, 9)]),
    ],
    ids=lambda names: names[0],
)
def test_names_that_only_resemble_a_systems_need_a_choice(layout, names):
    files = dict.fromkeys(names, "")
    with pytest.raises(ValueError, match=f"--layout {layout} if it is one, or --layout plain"):
        read(files)
    assert read(files, chosen=layout)[0] == layout
    for choice in ("chosen", "earlier"):
        assert list(read(files, **{choice: "plain"})[1]) == sorted(name[:-3] for name in names)


def test_a_layout_can_be_chosen_and_a_marked_class_keeps_its_own():
    files = {"hw-ann/a.py": "1", "hw-bob-2/a.py": "2"}
    assert read(files, chosen="classroom")[1] == {"ann": {"a.py": "1"}, "bob-2": {"a.py": "2"}}
    with pytest.raises(ValueError, match=r"nothing in class is named as .* from moodle"):
        opened("class", chosen="moodle")
    make_downloads(".", "", "")
    kept = opened("canvas.zip", earlier="plain")
    assert (kept.layout, kept.looks_like, len(kept.entries)) == ("plain", "canvas", 5)
    assert opened("canvas.zip", chosen="canvas", earlier="plain").layout == "canvas"


def test_canvas_names_of_every_kind():
    files = {
        "müller_o_neil_LATE_11_9001_my_2_3_lab-2.py": "main",
        "müller_o_neil_LATE_11_9002_helpers-1.py": "helper",
        "team7_12_9003_part-1.py": "one",
        "team7_12_9004_part-2.py": "two",
        "twice_13_999_a.py": "old",
        "twice_13_9005_a-1.py": "new",
        "LATE_anon_x7Qk2_9006_a.py": "anonymous",
        "typed_14_text.html": "",
        "by_mail.py": "added",
        "notes.docx": "",
    }
    assert read(files)[1] == {
        "11": {"my_2_3_lab.py": "main", "helpers.py": "helper"},
        "12": {"part-1.py": "one", "part-2.py": "two"},
        "13": {"a.py": "new"},
        "anon_x7Qk2": {"a.py": "anonymous"},
        "14": {},
        "by_mail": {"by_mail.py": "added"},
    }
    assert opened("class").left_out == ["notes.docx"]


def test_canvas_with_short_ids():
    files = {"astudent_7_12_a.py": "a", "bstudent_LATE_8_3_a.py": "b"}
    assert read(files) == ("canvas", {"7": {"a.py": "a"}, "8": {"a.py": "b"}})


@pytest.mark.parametrize(
    ("names", "users"),
    [
        (["team_1_4101_880011_a.py", "blue_4102_880012_a.py"], {"1", "4101", "4102"}),
        (["team_1_4101_880011_a.py", "blue_4102_880012_a.py"], ()),
        (["lab_2_3_LATE_4101_880011_a.py", "blue_4102_880012_a.py"], ()),
        (["lab_2_3_4101_880011_a.py", "lab_2_4_4102_880012_a.py"], {"4101", "4102"}),
        (["lee_4101_880011_1_a.py", "kim_4102_880012_2024_01_a.py"], ()),
        (["lee_4101_880011_20260001_a.py", "kim_4102_880012_a.py"], ()),
        (["lee_4101_880099_lee_4101_880011_a.py", "kim_4102_880012_a.py"], ()),
    ],
)
def test_numbers_in_a_canvas_groups_name_or_a_files_are_not_the_user(names, users):
    layout, students = read(dict.fromkeys(names, ""), users=users)
    assert (layout, students.keys()) == ("canvas", {"4101", "4102"})


def test_a_canvas_name_that_reads_two_ways_is_nobodys():
    with pytest.raises(ValueError, match=r"from user 1 or 4101 \(give --gradebook"):
        read({"team_1_4101_880011_a.py": ""})
    (entry,) = opened("class", "canvas", users={"1", "4101"}).entries
    assert entry.student == "team_1_4101_880011_a.py"
    assert "from user 1 or 4101" in entry.fault


def test_the_uploads_of_a_canvas_quiz():
    files = {
        "a_student4101_question_77_9001_main.py": "first",
        "a_student4101_question_78_9002_main.py": "second",
        "a_student4101_question_78_9003_helper-1.py": "helper",
        "_4102_question_77_9004_my_2_3_lab.py": "other",
    }
    own = {"question_77/main.py": "first", "question_78/main.py": "second", "helper.py": "helper"}
    assert read(files) == ("canvas", {"4101": own, "4102": {"my_2_3_lab.py": "other"}})


@pytest.mark.parametrize("joint", [" - ", "/"])
@pytest.mark.parametrize(
    "times",
    [
        ("Mar 2, 2026 905 AM", "Mar 2, 2026 1205 PM"),
        ("Mar 2, 2026 1259 AM", "Mar 2, 2026 100 AM"),
        ("Dec 31, 2025 1159 PM", "Jan 1, 2026 1201 AM"),
        ("9 mrt 2026 2025", "10 april 2026 0901"),
        ("30 juin 2026 14h32", "1 juillet 2026 9h05"),
        ("2026-03-09 2300", "2026-03-10 0100"),
    ],
)
def test_brightspace_gives_the_last_of_each_file(times, joint):
    uploads = [
        (11, 0, "starter.py", "old"),
        (11, 0, "helper.py", "helper"),
        (11, 1, "starter.py", "new"),
        (12, 0, "first - try.py", "old"),
        (12, 0, "tools.py", "tools"),
        (12, 1, "second.py", "import tools"),
    ]
    files = {
        f"{who}-80 - Student A-{who} - {times[when]}{joint}{name}": text
        for who, when, name, text in uploads
    }
    assert read(files | {"index.html": ""}) == (
        "brightspace",
        {
            "11": {"starter.py": "new", "helper.py": "helper"},
            "12": {"tools.py": "tools", "second.py": "import tools"},
        },
    )


def test_brightspace_attempts_in_no_clear_order_get_no_mark():
    names = [
        "11-80 - A - 01.02.2026 0900",
        "11-80 - A - 02.01.2026 0900",
        "12-80 - B - 2.1.2026 900",
    ]
    assert read({f"{name} - a.py": "" for name in names})[1] == {"11": {}, "12": {"a.py": ""}}
    with pytest.raises(ValueError, match="not clear which attempt is the last"):
        copy_work(opened("class").entries[0], Path("copy"), Path("rules.py"))


@pytest.mark.parametrize(
    ("form", "name"), [("{}_{}_handin.py", "handin.py"), ("{1}_{0}_my_lab.py", "my_lab.py")]
)
def test_autolab_gives_the_last_version(form, name):
    versions = [("a_1_b@example.edu", 9), ("a_1_b@example.edu", 10), ("c@example.edu", 1)]
    assert read({form.format(*version): str(version[1]) for version in versions}) == (
        "autolab",
        {"a_1_b@example.edu": {name: "10"}, "c@example.edu": {name: "1"}},
    )


@pytest.mark.parametrize("folder", ["", "student_01/"])
def test_a_zip_of_one_students_folder_is_that_student(folder):
    files = {"starter.py": "import helper", "helper.py": "", "test_chips.py": "", "handout.md": ""}
    path = save_zip("student_01.zip", {folder + name: text for name, text in files.items()})
    (entry,) = opened(path).entries
    assert (entry.student, entry.files.keys()) == ("student_01", files.keys())


def test_a_zip_that_may_be_one_student_or_two_needs_a_choice():
    path = save_zip("work.zip", {"work/starter.py": "", "work/other.py": ""})
    with pytest.raises(ValueError, match=r"may be one student's work.* --layout plain"):
        opened(path)
    assert [entry.student for entry in opened(path, "plain").entries] == ["other", "starter"]


@pytest.mark.parametrize(
    "names",
    [
        [""],
        ["b/" + "作业" * 45 + ".txt"],
        ["B: c.py"],
        ["b/x", "b/x/y"],
        ["b/" + "x/" * 3000 + "y"],
    ],
    ids=["empty", "long", "colon", "file and folder", "deep"],
)
def test_an_odd_name_troubles_nobody_else(names):
    files = {"a.py": "a", "b/b.py": "b", "z.py": "z"} | dict.fromkeys(
        map(zipfile.ZipInfo, names), ""
    )
    entries = {entry.student: entry for entry in opened(save_zip("class.zip", files)).entries}
    assert [entries[who].files[f"{who}.py"].read_text() for who in "abz"] == ["a", "b", "z"]
    assert ("Left out" in entries["b"].note) == names[0].startswith("b/x")


def test_a_long_name_keeps_its_student_and_its_kind():
    path = save_zip("class.zip", {f"astudent_4101_880011_{'作业' * 45}.py": "a"})
    (entry,) = opened(path).entries
    assert (entry.student, [file.suffix for file in entry.files.values()]) == ("4101", [".py"])


def test_moodle_folders_before_4_1_and_subfolders():
    files = {"Ann Lee_5_assignsubmission_file_/src/a.py": "1"}
    assert read(files) == ("moodle", {"5": {"src/a.py": "1"}})


def test_moodles_default_group_has_no_number():
    files = {"Default group_assignsubmission_file/a.py": "1", "B_5_assignsubmission_file/a.py": "2"}
    assert read(files)[1] == {"Default group": {"a.py": "1"}, "5": {"a.py": "2"}}


def test_blackboard_in_another_language_with_underscores_and_a_last_comment():
    start = "Lab_2_s_{}_poging_2026-03-0{}-09-00-00"
    files = {start.format(n, 1) + "_my_a.py": str(n) for n in (1, 2)}
    files |= {start.format(n, 2) + ".txt": f"Naam: A (B) (s_{n})\n" for n in (1, 2)}
    assert read(files) == ("blackboard", {"s_1": {"my_a.py": "1"}, "s_2": {"my_a.py": "2"}})


def test_gradescope_keeps_zeros_and_gives_each_of_a_group_a_row():
    metadata = """submission_1:
  :submitters:
  - :sid: 0012345
  - :sid:
    :email: b@example.edu
"""
    files = {"submission_metadata.yml": metadata, "submission_1/a.py": "1"}
    assert read(files)[1] == {"0012345": {"a.py": "1"}, "b@example.edu": {"a.py": "1"}}
    for damaged in ("a: [", "- a", ""):
        with pytest.raises(ValueError, match="export the submissions again"):
            read({"submission_metadata.yml": damaged})


def test_classroom_usernames_that_start_alike():
    names = [f"lab-2-submissions/lab-2-cs-{user}/.git/HEAD" for user in ("ann", "bob")]
    assert read(dict.fromkeys(names, "")) == ("classroom", {"cs-ann": {}, "cs-bob": {}})


def test_a_zip_of_a_plain_folder_from_windows_or_a_mac():
    path = save_zip("class.zip", {"class\\ann.py": "", "class/XXric.py": "", "__MACOSX/._a": ""})
    path.write_bytes(path.read_bytes().replace(b"XX", "é".encode()))  # with no flag for UTF-8
    assert [entry.student for entry in opened(path).entries] == ["ann", "éric"]


@pytest.mark.parametrize(
    "name", ["../out.py", "a/../../out.py", "/out.py", "..\\out.py", "C:/o.py"]
)
def test_a_zip_cannot_write_outside_its_folder(name):
    download = opened(save_zip("class.zip", {"ann.py": "", "bob.py": "", name: ""}))
    assert [entry.student for entry in download.entries] == ["ann", "bob"]
    assert download.left_out[0].endswith("lies outside its own folder")
    assert {path.name for path in Path().rglob("*.*")} == {"class.zip", "ann.py", "bob.py"}


def test_a_student_is_told_of_a_file_that_points_outside():
    ann, bob = opened(save_zip("c.zip", {"ann/a.py": "", "ann/../b.py": "", "bob.py": ""})).entries
    assert (list(ann.files), bob.note) == (["a.py"], "")
    assert ann.note == "Left out: 'ann/../b.py' lies outside its own folder."


def test_files_of_one_name_are_one_students():
    files = {"ann.docx": "", "ann.ipynb": "", "ann.py": ""}
    assert read(files | {"bo.py": ""})[1] == {"ann": files, "bo": {"bo.py": ""}}
    assert [entry.key for entry in opened("class").entries] == ["ann.ipynb", "bo.py"]


def test_a_blackboard_file_may_come_back_under_its_downloaded_name():
    again = "HW_ac_attempt_2026-03-01-09-15-30_a.py"
    files = {f"HW_{who}_attempt_2026-03-02-09-15-30_{again}": who for who in ("ab", "ac")}
    assert read(files) == ("blackboard", {"ab": {again: "ab"}, "ac": {again: "ac"}})


@pytest.mark.parametrize("name", ["starter (1).py", "starter-1.py", "Starter - Copy (2).ipynb"])
def test_a_second_copy_of_the_starter_names_no_student(name):
    assert [e.student for e in opened(save_zip("a.zip", {f"ann/{name}": ""})).entries] == ["ann"]


def test_a_zip_that_is_too_large_is_refused_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr(downloads, "_CLASS_BYTES", 2**20)
    with pytest.raises(ValueError, match="unpacks to more than 1 MiB"):
        opened(save_zip("class.zip", {"ann.py": "", "bob.py": bytes(2**20 + 1)}))
    assert not Path("scratch").exists()


def test_a_copy_has_no_link_to_a_classmate_and_gets_the_rules_only_if_it_imports_them():
    save({"class/ann/a.py": "", "class/bob/b.py": "from rules import moves", "rules.py": ""})
    try:
        Path("class/bob/a.py").symlink_to("../ann/a.py")
    except OSError:
        pytest.skip("this system makes no links")
    for entry in opened("class").entries:
        copy_work(entry, Path(entry.student), Path("rules.py"))
    assert own_files(Path("ann")).keys() == {"a.py"}
    assert own_files(Path("bob")).keys() == {"b.py", "rules.py"}
