import json
import subprocess
import sys


def command(*arguments, **options):
    return subprocess.run([sys.executable, "-m", "maskline", *arguments], capture_output=True, text=True, **options)


def test_the_command_is_the_node_one_with_its_output_and_status(shapes):
    done = command("check", shapes, "--json")
    assert (done.returncode, json.loads(done.stdout)["images"]) == (0, 12)
    wrong = command("check", "--no-such-flag")
    assert wrong.returncode == 2
    assert "--no-such-flag" in wrong.stderr


def test_without_node_it_says_how_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    done = command("--help")
    assert done.returncode == 1
    assert "https://nodejs.org" in done.stderr
    assert "Traceback" not in done.stderr
