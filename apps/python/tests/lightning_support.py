import lightning
import torch
from support import digest


class Recorder(lightning.LightningModule):
    """Learns a batch's mean, and notes what it was given."""

    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(1, 1)
        self.trained, self.validated = [], []

    def training_step(self, batch):
        self.trained.append(digest(batch))
        return self.layer(batch.images.mean()[None]).square().sum()

    def validation_step(self, batch):
        self.validated += batch.image_ids
        self.log("instances", batch.offsets.diff().float().mean())

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), 0.01)


def fit(folder, *loaders, resume=None, **settings):
    quiet = {"logger": False, "enable_progress_bar": False, "enable_model_summary": False}
    module = Recorder()
    trainer = lightning.Trainer(default_root_dir=folder, accelerator="cpu", **quiet, **settings)
    trainer.fit(module, *loaders, ckpt_path=resume)
    return module
