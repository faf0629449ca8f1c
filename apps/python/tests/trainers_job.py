"""Two ranks under Lightning's ddp, and then under Hugging Face's Trainer. They fork, to share the slow imports."""

import json
import multiprocessing
import os
import sys
from pathlib import Path

import torch
from huggingface_support import detr, make_trainer
from lightning.pytorch.callbacks import ModelCheckpoint
from lightning_support import fit
from support import open_loader

dataset, folder = sys.argv[1], Path(sys.argv[2])
SMALL = {"recipe": "rt-detr", "options": {"size": 64}}


def under_lightning(rank):
    # Lightning sets these before it starts the other ranks, but only after the first has made its loader.
    variables = {"WORLD_SIZE": "2", "LOCAL_RANK": str(rank), "NODE_RANK": "0"}
    os.environ.update(variables if rank else {})
    with open_loader(dataset, **SMALL) as loader:
        os.environ.update(variables)
        settings = {"strategy": "ddp", "devices": 2, "max_epochs": 2}
        saver = ModelCheckpoint(folder, "{step}", save_top_k=-1, every_n_train_steps=4)
        whole = fit(folder, loader, callbacks=saver, **settings).trained
        resumed = fit(folder, loader, resume=folder / "step=4.ckpt", enable_checkpointing=False, **settings).trained
    return {"whole": whole, "resumed": resumed}


def under_hugging_face(rank):
    os.environ.update(RANK=str(rank), LOCAL_WORLD_SIZE="2")
    settings = {"num_train_epochs": 2, "gradient_accumulation_steps": 2, "save_steps": 3, "ddp_backend": "gloo"}

    def merge(results):
        return {"images": len({entry["image_id"] for entry in results.write(folder / "results.json")})}

    # Of five images, one rank gets two batches and the other only one.
    with open_loader(dataset, **SMALL) as train, open_loader(train.dataset[:5], **SMALL, eval=True) as validation:
        whole = make_trainer(detr, folder, train, validation, merge, **settings)
        whole.train()
        metrics = whole.evaluate()
        resumed = make_trainer(detr, folder, train, **settings)
        resumed.train(str(folder / "checkpoint-3"))
    results = json.loads((folder / "results.json").read_text())
    return {"whole": whole.seen, "resumed": resumed.seen, "metrics": metrics, "results": len(results)}


def run(rank):
    report = {"lightning": under_lightning(rank), "huggingface": under_hugging_face(rank)}
    (folder / f"{rank}.json").write_text(json.dumps(report))
    torch.distributed.destroy_process_group()


torch.set_num_threads(1)
# Models are imported at their first use.
detr()
other = multiprocessing.get_context("fork").Process(target=run, args=(1,), daemon=True)
other.start()
run(0)
other.join()
sys.exit(other.exitcode)
