import os
import subprocess
import sys
from pathlib import Path

import maskline
import pytest
from support import open_loader, wait_until_gone

LIMITED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (16 * 10**9,) * 2)
from support import open_loader
with open_loader(sys.argv[1], workers=2) as loader:
    print(len(list(loader)))
"""

STUCK = """
import os, sys, time
from support import node_pid, open_loader
loader = open_loader(sys.argv[1], workers=int(sys.argv[2]), batch_size=1)
loader._read_ahead()
time.sleep(0.5)
print(node_pid(loader), flush=True)
os.kill(os.getpid(), 9)
"""


def run(script, *arguments):
    path = os.pathsep.join([str(Path(__file__).parent), str(Path(maskline.__file__).parent.parent)])
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, env={**os.environ, "PYTHONPATH": path}, stdout=subprocess.PIPE, text=True).stdout


def test_it_runs_under_a_limit_on_address_space(shapes):
    assert run(LIMITED, shapes) == "6\n"


@pytest.mark.parametrize("workers", [0, 1])
def test_node_ends_with_python_while_it_waits_for_a_pipe(tmp_path, workers):
    os.mkfifo(tmp_path / "a.jpg")
    file = tmp_path / "instances.json"
    image = '{"id": 1, "file_name": "a.jpg", "width": 8, "height": 8}'
    file.write_text(f'{{"images": [{image}], "annotations": [], "categories": []}}')
    wait_until_gone(int(run(STUCK, file, workers)))


def test_messages_name_keywords(shapes):
    with pytest.raises(maskline.MasklineError, match="batch_size must be"):
        open_loader(shapes, batch_size=10**6)
    with open_loader(shapes, memory_budget=1000) as loader, pytest.raises(maskline.MasklineError) as raised:
        list(loader)
    assert "a higher memory_budget" in str(raised.value)
