"""Ultralytics' training loader with its default settings, from the two builders that its trainer calls."""

from timing import BATCH_SIZE, JOB
from yolo_timing import default_settings, serve_loader

BATCHES_AHEAD_IN_A_WORKER = 4


def main() -> None:
    args, data = default_settings()
    from ultralytics.data.build import build_dataloader, build_yolo_dataset

    serve_loader(
        lambda: build_dataloader(build_yolo_dataset(args, data["train"], BATCH_SIZE, data), BATCH_SIZE, args.workers),
        warm_up=2,
        queued=BATCHES_AHEAD_IN_A_WORKER * JOB["workers"],
    )


if __name__ == "__main__":
    main()
