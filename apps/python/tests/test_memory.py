import maskline
import numpy as np
import pytest
from support import digest, open_loader

WRAPPED_PIPELINE = """
import { collator } from '@maskline/collate';
import { resize } from '@maskline/resize-chunked';
const plain = collator({ masks: 'dense', dtype: 'float32' });
async function assemble(samples, allocate) {
  const batch = await plain.assemble(samples, allocate);
  batch.labels.data.fill(41);
  batch.masks.data.fill(1);
  return batch;
}
export default { transforms: resize({ size: 64 }), collate: { ...plain, assemble } };
"""

IMAGE_BYTES = 2 * 3 * 192 * 192 * 4


def test_a_tight_budget_changes_no_byte_and_reads_nothing_ahead(shapes, epochs):
    with open_loader(shapes, workers=None, memory_budget=2.0 * IMAGE_BYTES) as loader:
        assert loader.workers == 1
        assert [(digest(batch), loader._ahead) for batch in loader] == [(each, None) for each in epochs[0]]


def test_allow_mismatch_says_what_it_let_through_and_a_batch_past_the_budget_is_refused(shapes, caplog):
    with open_loader(shapes, memory_budget=IMAGE_BYTES, allow_mismatch=True) as loader:
        state = loader.state_dict()
        state["fingerprint"]["seed"] = 4
        loader.load_state_dict(state)
        assert "seed was 4 and is 3" in caplog.text
        with pytest.raises(maskline.MasklineError, match="OVER_BUDGET"):
            list(loader)


def test_a_wrapped_collator_runs_on_the_compact_path(shapes, tmp_path):
    file = tmp_path / "wrapped.mjs"
    file.write_text(WRAPPED_PIPELINE)
    with open_loader(shapes, pipeline=file, device="cpu", compact=True) as loader:
        batch = next(iter(loader))
    assert set(batch.labels.tolist()) == {41}
    assert np.asarray(batch.masks).all()
