"""What can be seen without a GPU. The "meta" device stands in for one that is neither the CPU nor CUDA."""

import threading

import numpy as np
import torch
from maskline._device import pinned
from support import open_loader
from torch.overrides import TorchFunctionMode


class Calls(TorchFunctionMode):
    def __init__(self):
        super().__init__()
        self.made = []

    def __torch_function__(self, function, types, arguments=(), keywords=None):
        self.made.append((function.__name__, arguments))
        return function(*arguments, **(keywords or {}))


def test_other_devices_are_used_by_the_callers_thread_alone_and_crowds_need_no_index(shapes, monkeypatch):
    threads, move = set(), torch.Tensor.to

    def record(tensor, *arguments, **keywords):
        threads.add(threading.current_thread())
        return move(tensor, *arguments, **keywords)

    with monkeypatch.context() as patch, open_loader(shapes, eval=True, batch_size=3, device="meta") as loader:
        patch.setattr(torch.Tensor, "to", record)
        batch = next(iter(loader))
    assert threads == {threading.current_thread()}
    assert batch.images.is_meta and batch.masks.is_meta and batch.offsets.tolist() == [0, 1, 3, 6]

    with Calls() as calls:
        _, targets = batch.to_torchvision()
    assert [len(target["masks"]) for target in targets] == [1, 2, 2]
    indices = [arguments[1] for name, arguments in calls.made if name == "__getitem__"]
    assert indices and not any(isinstance(index, torch.Tensor | list) for index in indices)


def test_pinning_leaves_the_copy_to_numpy_which_uses_one_thread(monkeypatch):
    asked, empty = [], torch.empty

    def unpinned(*arguments, pin_memory, **keywords):
        asked.append(pin_memory)
        return empty(*arguments, **keywords)

    source = torch.from_numpy(np.arange(24, dtype=np.uint8).reshape(2, 3, 4))
    with Calls() as calls:
        monkeypatch.setattr(torch, "empty", unpinned)
        copy = pinned(source)
        monkeypatch.undo()
    assert asked == [True] and torch.equal(copy, source) and copy.data_ptr() != source.data_ptr()
    assert {name for name, _ in calls.made} <= {"__get__", "empty", "numpy"}
