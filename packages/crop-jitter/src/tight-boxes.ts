import { type Sample, settle } from '@maskline/core';

/** For crops that go by the boxes: those that follow their masks are loose until they are settled. */
export function withTightBoxes(sample: Sample): Sample {
  return sample.instances.some(({ boxFromMask }) => boxFromMask) ? settle(sample) : sample;
}
