"""One crowded image, from the opened dataset to tensors, with every core open to torch."""

import torch
from timing import DATA, JOB, serve_rates
from torchvision.transforms import v2
from torchvision_loader import Instances

torch.set_num_threads(JOB["workers"])
folder = DATA / "exports/nuclei-dense"
dataset = Instances(str(folder / "cell_instance_segmentation.json"), str(folder), [v2.Resize((550, 550))])


def step() -> int:
    dataset[0]
    return 1


serve_rates(step, JOB["seconds"])
