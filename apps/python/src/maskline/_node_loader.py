"""The loader in Node: how it is started, and started again as another rank."""

from __future__ import annotations

import os
from typing import Any

from ._connection import Connection
from ._ranks import Place, host_cores, share_of_cores
from ._segments import SEGMENT_BYTES

# Beyond Node's prefetch: the batch being read, the one read ahead, and a few that the caller may hold.
SPARE_SEGMENTS = 8


class NodeLoader:
    def __init__(self, request: dict[str, Any], *, shares_memory: bool) -> None:
        self._request = request
        self._shares_memory = shares_memory
        self._folder = os.getcwd()

    def connect(self) -> Connection:
        options = self._request["loader"]
        # Node chooses the default, but its thread pool and the shared file must be sized before it starts.
        most_workers = options["workers"] if "workers" in options else share_of_cores()
        ahead = options.get("prefetch", 2 * most_workers + 1)
        return Connection(
            workers=most_workers,
            has_pipeline_file=self._request["wording"]["hasModules"],
            segment_count=ahead + SPARE_SEGMENTS if self._shares_memory else 0,
        )

    def open(self, connection: Connection, place: Place) -> dict[str, Any]:
        loader = {**self._request["loader"], "rank": place.rank, "worldSize": place.world_size}
        request = {**self._request, "cores": host_cores(), "loader": loader}
        # Trainers may have changed the working folder since the loader was made.
        if os.path.isdir(self._folder):
            request["folder"] = self._folder
        if file := connection.segments:
            request["sharedFile"] = {"descriptor": file.descriptor, "count": file.count, "segmentBytes": SEGMENT_BYTES}
        return connection.call("open", request)
