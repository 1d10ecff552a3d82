"""Boards inside a real JupyterLab."""

import json
import os
import secrets
import subprocess
import sys
import time

import pytest

from splitgame import SplitGame, board

CELLS = ["import splitgame; splitgame.coins.board(6)", "splitgame.board(splitgame.Nim(), (1, 2))"]

OFF = [
    "@jupyterlab/apputils-extension:announcements",
    "@jupyterlab/extensionmanager-extension",
]
SLOW_TO_LOAD = ["jupyter_lsp", "jupyter_server_terminals", "notebook"] + [
    f"nbgrader.server_extensions.{name}"
    for name in ("assignment_list", "course_list", "formgrader", "validate_assignment")
]


def write_notebook(path, cells):
    import nbformat

    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    """JupyterLab on a free local port, with a live notebook and one that it does not trust."""
    if not os.environ.get("SPLITGAME_REQUIRE_BROWSER"):
        pytest.importorskip("jupyterlab")
    from nbformat.v4 import new_code_cell, new_output

    home = tmp_path_factory.mktemp("lab")
    saved = new_output("display_data", {"text/html": board(SplitGame(), (8, 12))._repr_html_()})
    cells = [new_code_cell("# from someone else", outputs=[saved]), *map(new_code_cell, CELLS)]
    write_notebook(home / "boards.ipynb", cells)
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    folders += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
    environment = os.environ | {name: str(home / name) for name in folders}
    page_config = home / "JUPYTER_CONFIG_DIR" / "labconfig" / "page_config.json"
    page_config.parent.mkdir(parents=True)
    page_config.write_text(json.dumps({"disabledExtensions": dict.fromkeys(OFF, True)}), "utf-8")
    server_config = {"ServerApp": {"jpserver_extensions": dict.fromkeys(SLOW_TO_LOAD, False)}}
    config_file = home / "JUPYTER_CONFIG_DIR" / "jupyter_server_config.json"
    config_file.write_text(json.dumps(server_config), "utf-8")
    environment["JUPYTER_PREFER_ENV_PATH"] = "0"  # so that these files have the last word
    environment["JUPYTER_TOKEN"] = token = secrets.token_hex()
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
        *("--ip=127.0.0.1", "--port=0", f"--ServerApp.root_dir={home}"),
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--LabApp.core_mode=True",  # without whatever extensions are installed
    ]
    with (home / "log.txt").open("wb") as log:
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log, cwd=home)
    try:
        page = browser.new_page(viewport={"width": 1000, "height": 1600}, reduced_motion="reduce")
        page.set_default_timeout(120_000)
        page.goto(f"http://127.0.0.1:{port_of(server, home)}/lab/tree/boards.ipynb?token={token}")
        page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
        yield page
        page.close()
    finally:
        server.terminate()
        try:
            server.wait(30)
        finally:
            server.kill()


def port_of(server, home):
    """Waits until the server has said where it listens, and does."""
    log = home / "log.txt"
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        if b"is running at" in log.read_bytes():
            (record,) = (home / "JUPYTER_RUNTIME_DIR").glob("jpserver-*.json")
            return json.loads(record.read_text(encoding="utf-8"))["port"]
        time.sleep(0.1)
    pytest.fail(f"JupyterLab did not start:\n{log.read_text(encoding='utf-8')}")


def test_an_untrusted_notebook_shows_a_still_picture(lab, expect):
    output = lab.locator(".jp-Cell").first.locator(".jp-OutputArea-output")
    expect(output).to_contain_text("12 ●●●●● ●●●●● ●●")
    expect(output).to_contain_text("still picture")
    assert "use strict" not in output.inner_text()
    assert output.get_by_role("button").count() == 0


def test_two_boards_are_played_to_the_end_and_the_notebook_ignores_their_keys(lab, expect):
    cells = lab.locator(".jp-Cell")
    for index in (1, 2):
        cells.nth(index).locator(".cm-content").click()
        lab.keyboard.press("Control+Enter")
        cells.nth(index).locator("#table").wait_for()
    coin_board, nim_board = cells.nth(1), cells.nth(2)

    coin_board.get_by_role("button", name="Take 1").click()
    for key in "1dd":  # to the notebook: make this cell a heading, and delete it
        lab.keyboard.press(key)
    coin_board.get_by_role("button", name="Hint").click()
    coin_board.locator(".hinted").click()
    expect(coin_board.locator("#verdict")).to_have_text("You win!")
    assert nim_board.locator("#moves li").count() == 0

    nim_board.get_by_role("button", name="Heap of 1").focus()
    for key in ("ArrowDown", "Enter", "Enter"):
        lab.keyboard.press(key)
    expect(nim_board.locator("#moves li")).to_have_count(2)
    lab.keyboard.press("Enter")
    expect(nim_board.locator("#verdict")).to_have_text("You win!")
    expect(lab.locator(".jp-CodeCell")).to_have_count(3)
