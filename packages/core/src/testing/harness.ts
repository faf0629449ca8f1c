import { lastValueFrom, type Observable, of, throwError, timeout, toArray } from 'rxjs';
import { fillMask } from '../mask.js';
import type { RawPicture } from '../picture.js';
import type { Sample } from '../model.js';
import { settle } from '../settle.js';
import type { Transform } from '../transform.js';
import { firstDifference } from './difference.js';

/** The transform under test, and the means to run it and look at what it emits. */
export class Harness {
  constructor(
    readonly make: () => Transform,
    readonly render: (sample: Sample) => RawPicture | Promise<RawPicture>,
    private readonly milliseconds: number,
  ) {}

  /** All that a stream emits. One that never ends is an error. */
  collect(stream: Observable<Sample>): Promise<Sample[]> {
    const stalled = (): Error => new Error(`the stream did not complete within ${this.milliseconds} ms of its source`);
    return lastValueFrom(
      stream.pipe(toArray(), timeout({ first: this.milliseconds, with: () => throwError(stalled) })),
    );
  }

  /** What one sample becomes, settled as a collator would. */
  async run(input: Sample, transform: Transform = this.make()): Promise<Sample[]> {
    return (await this.collect(of(input).pipe(transform))).map(settle);
  }

  /** Where two lists of samples would give different batches. */
  async compare(first: readonly Sample[], second: readonly Sample[]): Promise<string | undefined> {
    if (first.length !== second.length) return 'the number of samples';
    for (const [index, sample] of first.entries()) {
      const path = firstDifference(await this.visibleParts(sample), await this.visibleParts(second[index]));
      if (path !== undefined) return `outputs[${index}]${path}`;
    }
    return undefined;
  }

  private async visibleParts(sample: Sample): Promise<object> {
    return { ...labelsOf(settle(sample)), pixels: (await this.render(sample)).data };
  }
}

/** All of a sample that reaches a batch, but its pixels. */
export function labelsOf(sample: Sample): object {
  const { width, height, matrix, normalization } = sample;
  const instances = sample.instances.map(({ id, label, categoryId, crowd, box, keypoints, mask }) => {
    return { id, label, categoryId, crowd, box, keypoints, mask: mask && fillMask(mask, sample).counts };
  });
  return { width, height, matrix, normalization, instances };
}

/** How many instances a run has counted as dropped. */
export function droppedCount({ context }: Sample): number {
  return Object.values(context.tally.droppedInstances).reduce((sum, count) => sum + count, 0);
}
