"""The loader of Maskline's Ultralytics trainers, with the settings that ultralytics_loader.py has."""

from timing import JOB
from yolo_timing import default_settings, serve_loader


def main() -> None:
    args, data = default_settings()
    from maskline.ultralytics import training_loader

    serve_loader(lambda: training_loader(data, args), warm_up=JOB["warmUp"], queued=2 * JOB["workers"] + 4)


if __name__ == "__main__":
    main()
