"""One rank under torchrun. `first` reads two epochs and saves a state on the way; `resumed` goes on from that state."""

import json
import sys
from pathlib import Path

import maskline
import torch
import torch.distributed as distributed
from support import digest

dataset, folder, phase = sys.argv[1], Path(sys.argv[2]), sys.argv[3]
distributed.init_process_group("gloo")
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Conv2d(3, 1, 1))
seen = []
# A small crop of an enlarged image is often empty.
options = {"size": 64, "range": [2, 4], "skipEmpty": True}
with maskline.Loader(dataset, recipe="lsj", options=options, batch_size=2, device="cpu") as loader:
    if phase == "resumed":
        loader.load_state_dict(torch.load(folder / "state.pt"))
    for epoch in range(loader.epoch, 2):
        loader.set_epoch(epoch)
        for batch in loader:
            # This waits for the other rank, so ranks with unequal numbers of batches would hang.
            model(batch.images).mean().backward()
            seen.append({"digest": digest(batch), "counts": batch.offsets.diff().tolist()})
            if phase == "first" and batch.step == 0 and loader.rank == 0:
                torch.save(loader.state_dict(), folder / "state.pt")
    report = {"seen": seen, "skipped": loader.stats()["skipped_samples"]}
(folder / f"{phase}-{loader.rank}.json").write_text(json.dumps(report))

if phase == "resumed":
    with maskline.Loader(dataset, recipe="identity", eval=True, batch_size=4) as loader:
        results = maskline.CocoResults(loader)
        for batch in loader:
            results.add(batch, [{"boxes": [[0, 0, 9, 9]], "scores": [1], "labels": [0]}] * len(batch))
    merged = results.write(folder / "results.json")
    assert json.loads((folder / "results.json").read_text()) == merged
distributed.destroy_process_group()
