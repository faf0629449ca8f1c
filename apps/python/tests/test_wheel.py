import json
import os
import shlex
import shutil
import subprocess
import sys
import urllib.request
import zipfile

import pytest
from support import CHECKOUT

PIPELINE = """
import { recipeUrl } from 'maskline';
export default (await import(recipeUrl('lsj'))).default;
"""

READER = """
import importlib.util, pathlib, sys
import maskline
from support import digest, is_shared, open_loader

assert importlib.util.find_spec("torch") is None
assert pathlib.Path(maskline.__file__).with_name("py.typed").is_relative_to(sys.prefix)
assert pathlib.Path(maskline.__file__).with_name("py.typed").is_file()
with open_loader(sys.argv[1], pipeline="pipeline.mjs", options={"size": 192}, workers=1) as loader:
    batch = next(iter(loader))
assert sys.platform != "linux" or is_shared(batch.images)
print(digest(batch))
try:
    open_loader(sys.argv[1], device="cpu")
except maskline.MasklineError as error:
    print(error.code)
"""


def reuse_installed_packages(folder, monkeypatch):
    """Lets `npm ci` copy what it installed in the checkout. The release tests run the real one in a fresh clone."""
    installed, npm = shlex.quote(str(CHECKOUT / "node_modules")), shlex.quote(shutil.which("npm"))
    folder.mkdir()
    (folder / "npm").write_text(f"""#!/bin/sh
if [ "$1" != ci ]; then exec {npm} "$@"; fi
mkdir node_modules && cp -RP {installed}/* {installed}/.bin node_modules
""")
    (folder / "npm").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)


@pytest.mark.wheel
def test_a_wheel_from_a_fresh_checkout_works_with_numpy_alone(shapes, epochs, tmp_path, monkeypatch):
    def run(*command, cwd=tmp_path):
        return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout

    copy = tmp_path / "fresh checkout"
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT).split("\0"):
        if (CHECKOUT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, copy / name)
    run("node", "scripts/copy-build.js", copy, cwd=CHECKOUT)
    monkeypatch.delenv("PYTHONPATH")
    if sys.platform != "win32":
        reuse_installed_packages(tmp_path / "bin", monkeypatch)
    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    python = tmp_path / "venv" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    pip = [sys.executable, "-m", "pip", "--python", python, "--disable-pip-version-check"]
    run(*pip, "wheel", "--no-deps", copy / "apps/python")
    shutil.rmtree(copy)

    (wheel,) = tmp_path.glob("*.whl")
    assert not wheel.name.endswith("-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert not [name for name in archive.namelist() if "@maskline/" in name and name.endswith(".tsbuildinfo")]
    run(*pip, "install", "--no-compile", wheel)
    shutil.copy(CHECKOUT / "apps/python/tests/support.py", tmp_path)
    (tmp_path / "pipeline.mjs").write_text(PIPELINE)
    assert run(python, "-c", READER, shapes).split() == [epochs[0][0], "TORCH_NOT_FOUND"]

    view = [python.with_name("maskline"), "view", shapes, "--pipeline", "pipeline.mjs", "--port", "0"]
    with subprocess.Popen(view, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as viewer:
        try:
            address = viewer.stdout.readline().strip()
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert b"api/about" in direct.open(f"{address}page.js").read()
            assert json.load(direct.open(f"{address}api/draw?image=0&side=64"))["scene"]["picture"]
        finally:
            viewer.terminate()
