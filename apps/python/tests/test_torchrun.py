import json
import os
import socket
import subprocess
import sys
from pathlib import Path

from support import BIG_ID

LOOPBACK = "127.0.0.1"


def torchrun(*arguments):
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    address = ["--master_addr", LOOPBACK, "--master_port", str(port), "--local_addr", LOOPBACK]
    job = Path(__file__).with_name("ranked_job.py")
    # Forked ranks share the launcher's import of torch, which takes longer than all their work.
    ranks = ["--nproc_per_node", "2", "--start_method", "fork", "--run_path"]
    command = [sys.executable, "-m", "torch.distributed.run", *ranks, *address, job, *arguments]
    interface = "lo" if sys.platform == "linux" else "lo0"
    with subprocess.Popen(command, env={**os.environ, "GLOO_SOCKET_IFNAME": interface}) as process:
        try:
            assert process.wait(300) == 0
        finally:
            # Unlike a kill, this lets torchrun end its ranks.
            process.terminate()


def test_two_ranks_finish_resume_and_merge_results(shapes, tmp_path):
    torchrun(shapes, tmp_path)
    reports = [json.loads((tmp_path / f"{rank}.json").read_text()) for rank in range(2)]
    for report in reports:
        first = report["first"]
        assert len(first["seen"]) == 6
        assert all(len(batch["counts"]) == 2 and min(batch["counts"]) > 0 for batch in first["seen"])
        assert sum(first["skipped"].values()) > 0
        assert report["resumed"]["seen"] == first["seen"][1:]
    assert len({batch["digest"] for report in reports for batch in report["first"]["seen"]}) == 12
    merged = json.loads((tmp_path / "results.json").read_text())
    assert sorted(entry["image_id"] for entry in merged) == [*range(100, 111), BIG_ID]
