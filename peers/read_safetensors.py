"""Prints what Python's safetensors reads from each of the files that are listed on standard input."""

import json
import sys
from typing import Any

from safetensors import safe_open


def describe(path: str) -> dict[str, Any]:
    tensors = {}
    with safe_open(path, framework="numpy") as file:  # type: ignore[no-untyped-call,unused-ignore]
        names = file.keys()
        for name in names:
            tensor = file.get_tensor(name)
            values = tensor.ravel()
            tensors[name] = {"shape": tensor.shape, "first": values[:4].tolist(), "last": values[-4:].tolist()}
        return {"metadata": file.metadata(), "tensors": tensors}


if __name__ == "__main__":
    json.dump([describe(path) for path in json.load(sys.stdin)], sys.stdout)
