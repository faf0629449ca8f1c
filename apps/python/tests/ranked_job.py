"""One of two ranks: first under torchrun, and then as `mp.spawn` leaves it, with a process group and no variables."""

import json
import os
import sys
from pathlib import Path

import maskline
import torch
import torch.distributed as distributed
from support import digest

dataset, folder = sys.argv[1], Path(sys.argv[2])
rank = int(os.environ["RANK"])


def open_training(**given):
    # A small crop of an enlarged image is often empty.
    options = {"size": 64, "range": [2, 4], "skipEmpty": True}
    return maskline.Loader(dataset, recipe="lsj", options=options, batch_size=2, device="cpu", **given)


def train(loader):
    """Reads to the end of the second epoch, and saves a state on the way."""
    seen = []
    for epoch in range(loader.epoch, 2):
        loader.set_epoch(epoch)
        for batch in loader:
            # This waits for the other rank, as gradients do, so ranks with unequal numbers of batches would hang.
            distributed.all_reduce(batch.images.mean())
            seen.append({"digest": digest(batch), "counts": batch.offsets.diff().tolist()})
            if batch.step == 0 and loader.rank == 0:
                torch.save(loader.state_dict(), folder / "state.pt")
    return {"seen": seen, "skipped": loader.stats()["skipped_samples"]}


distributed.init_process_group("gloo")
with open_training() as loader:
    report = {"first": train(loader)}
with maskline.Loader(dataset, recipe="identity", eval=True, batch_size=4, workers=0) as loader:
    results = maskline.CocoResults(loader)
    for batch in loader:
        results.add(batch, [{"boxes": [[0, 0, 9, 9]], "scores": [1], "labels": [0]}] * len(batch))
merged = results.write(folder / "results.json")
assert json.loads((folder / "results.json").read_text()) == merged
distributed.destroy_process_group()

for name in ("RANK", "WORLD_SIZE", "LOCAL_RANK", "LOCAL_WORLD_SIZE"):
    del os.environ[name]
with open_training(workers=0) as loader:
    distributed.init_process_group("gloo", init_method=(folder / "store").as_uri(), rank=rank, world_size=2)
    loader.load_state_dict(torch.load(folder / "state.pt"))
    report["resumed"] = train(loader)
distributed.destroy_process_group()
(folder / f"{rank}.json").write_text(json.dumps(report))
