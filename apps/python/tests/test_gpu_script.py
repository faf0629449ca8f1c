import math
import re
import subprocess
import sys

from support import CHECKOUT


def test_the_script_for_gpus_tests_and_trains_at_a_tiny_size(tmp_path):
    flags = ["--device=cpu", "--painted=1", "--size=64", "--regions=4", "--batch-size=1", "--workers=0", "--epochs=1"]
    # The rest of the suite runs the other cases.
    flags.append("--tests=options0")
    script = CHECKOUT / "bench/gpu/measure_training.py"
    ran = subprocess.run([sys.executable, script, *flags], capture_output=True, text=True, cwd=tmp_path, check=False)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert re.search(r"^\d+ passed", ran.stdout, re.MULTILINE)
    rows = [line.strip("| ").split(" | ") for line in ran.stdout.splitlines() if line.startswith("| ")][2:]
    assert [row[:4] for row in rows] == [
        ["Mask R-CNN R50", "torchvision", "1", "1"],
        ["Mask R-CNN R50", "Maskline", "1", "1"],
        ["YOLO11n-seg", "Ultralytics", "1", "1"],
        ["YOLO11n-seg", "Maskline", "1", "1"],
    ]
    for *_, waiting, loss in rows:
        assert 0 <= float(waiting.removesuffix("%")) <= 100
        assert 0 < float(loss) < math.inf
    assert not list(tmp_path.iterdir())
