import maskline
import numpy as np
import pytest


def test_a_tile_shows_its_window_of_the_image(shapes):
    data = maskline.Dataset(shapes)
    tiles = data.subset([0]).tiled(size=32, overlap=8)
    last = tiles[len(tiles) - 1]
    whole = data[0]
    assert last.tile_window == (whole.width - 32, whole.height - 32, whole.width, whole.height)
    assert np.array_equal(last.image, whole.image[-32:, -32:])
    with pytest.raises(maskline.MasklineError, match="keep_empty must be a number from 0 to 1"):
        data.tiled(size=32, keep_empty=25)
