import json
import socket
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.forks

LOOPBACK = "127.0.0.1"


@pytest.fixture(scope="module")
def reports(shapes, warm_python, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trainers")
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    interface = "lo" if sys.platform == "linux" else "lo0"
    group = {"MASTER_ADDR": LOOPBACK, "MASTER_PORT": str(port), "GLOO_SOCKET_IFNAME": interface}
    assert warm_python.run(Path(__file__).with_name("trainers_job.py"), shapes, folder, environments=[group]) == [0]
    return [json.loads((folder / f"{rank}.json").read_text()) for rank in range(2)]


@pytest.mark.parametrize(("trainer", "done"), [("lightning", 4), ("huggingface", 5)])
def test_two_ranks_share_each_epoch_and_resume_inside_one(reports, trainer, done):
    runs = [report[trainer] for report in reports]
    assert len({batch for run in runs for batch in run["whole"]}) == 12
    for run in runs:
        assert len(run["whole"]) == 6
        assert run["resumed"] == run["whole"][done:]


def test_ranks_with_unequal_shares_evaluate_each_image_once(reports):
    first, second = (report["huggingface"] for report in reports)
    assert first["metrics"]["eval_loss"] == second["metrics"]["eval_loss"] > 0
    assert (first["metrics"]["eval_images"], first["results"]) == (5, 5 * 4)
