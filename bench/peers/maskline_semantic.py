"""The `semantic` recipe through Maskline's Python client."""

import maskline
from class_map_files import class_maps
from timing import BATCH_SIZE, BATCHES_PER_EPOCH, IMAGES, JOB, forever, serve_rates, touch

loader = maskline.Loader(
    class_maps(),
    images=IMAGES,
    format="class-maps",
    recipe="semantic",
    options={"color": JOB["color"]},
    batch_size=BATCH_SIZE,
    workers=JOB["workers"],
)


def step() -> int:
    batch = next(batches)
    touch(batch.images)
    touch(batch.class_map)
    return BATCH_SIZE


with loader:
    batches = forever(loader)
    serve_rates(step, JOB["seconds"], warm_up=JOB["warmUp"], multiple=BATCHES_PER_EPOCH, queued=2 * JOB["workers"] + 4)
