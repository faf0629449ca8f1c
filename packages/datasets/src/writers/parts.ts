// Which images go into which split.
import { createHash } from 'node:crypto';
import { createTally, type Dataset, MasklineError, type Sample, stringifyJson } from '@maskline/core';
import { createContext } from '@maskline/core/engine';
import { badOption, count, warn } from '@maskline/core/plugin';
import { decodeSample } from '@maskline/pixels';
import { digestOf } from '../check/leaks.js';
import { unlessBad } from '../faults.js';
import { roleOf } from '../readers/split-names.js';
import { sizesOf } from '../views/random-split.js';
import { dealTogether } from './deal.js';
import type { Part } from './format.js';
import { type Settings, STAGE } from './options.js';
import { type Job, NO_PIPELINE, runImages, writable } from './views.js';

/** An image that will be written. Two with a key in common are copies of one. */
interface Candidate {
  readonly index: number;
  readonly keys: readonly string[];
}

export function checkSplitNames(names: readonly string[], { to }: Settings): void {
  const kinds = names.map((name) => {
    if (to === 'coco') return /^[a-z\d]{1,64}$/i.test(name) ? name.toLowerCase() : undefined;
    return roleOf(name) === 'trainval' ? undefined : roleOf(name);
  });
  if (names.length > 0 && !kinds.includes(undefined) && new Set(kinds).size === names.length) return;
  const expected = to === 'coco' ? 'different, and of letters and digits' : 'train, val or test for YOLO, each once';
  throw badOption(STAGE, "the splits' names", expected, names);
}

/** The splits to write, from one source with no name or from sources that are splits already. */
export async function chooseParts(sources: readonly Part[], job: Job): Promise<readonly Part[]> {
  if (job.splits) return dealParts(sources[0].source, job.splits, job);
  return sources.length > 1 ? keepApart(sources, job) : sources;
}

async function dealParts(source: Dataset, splits: Readonly<Record<string, number>>, job: Job): Promise<Part[]> {
  const names = Object.keys(splits);
  const images = await candidatesOf(source, job);
  if (images.length === 0) return [];
  const sizes = sizesOf(Object.values(splits), images.length, STAGE, 'the shares of `splits`');
  const hands = dealTogether(
    images.map(({ keys }) => keys),
    sizes,
    job.seed,
  );
  if (hands.some((hand, part) => hand.length !== sizes[part])) {
    const dealt = hands.map(({ length }) => length).join(', ');
    const reason = `copies of one image stay in one split, which gives ${dealt} images and not ${sizes.join(', ')}`;
    if (hands.some(({ length }) => length === 0)) {
      throw new MasklineError('SPLIT_WOULD_LEAK', reason, { stage: STAGE, kind: 'usage' });
    }
    warn(job.tally, 'SHARES_NOT_EXACT', reason);
  }
  return hands.map((hand, part) => ({ name: names[part], source, indices: hand.map((at) => images[at].index) }));
}

/** An image of several splits stays in the one that judges most, so that scores are of the same images as before. */
async function keepApart(sources: readonly Part[], job: Job): Promise<Part[]> {
  const rankOf = ({ name }: Part): number => ['train', undefined, 'val', 'test'].indexOf(roleOf(name));
  const owners = new Map<string, Part>();
  const parts = [...sources];
  for (const part of sources.toSorted((a, b) => rankOf(b) - rankOf(a))) {
    const indices: number[] = [];
    for (const { index, keys } of await candidatesOf(part.source, job)) {
      // Each split may have numbered its own sources, so only the bytes tell.
      const owner = owners.get(keys[0]) ?? part;
      owners.set(keys[0], owner);
      if (owner === part) indices.push(index);
      else {
        const file = part.source.summary?.(index).file ?? `the image at index ${index}`;
        count(job.tally.skippedSamples, 'in-another-split');
        warn(
          job.tally,
          'IMAGE_IN_TWO_SPLITS',
          `${file} of ${part.name} is in ${owner.name} too, and is written only there`,
        );
      }
    }
    parts[sources.indexOf(part)] = { ...part, indices };
  }
  return parts;
}

/** Bad and empty images are left out first, so that shares are of what is written. */
async function candidatesOf(dataset: Dataset, job: Job): Promise<Candidate[]> {
  async function examine([sample]: readonly Sample[]): Promise<string[][]> {
    if (job.skipEmpty || job.onError === 'skip') {
      // What is dropped is counted when the image is written, or now if it never will be.
      const trial = { ...sample, context: createContext({ tally: createTally() }) };
      if (writable(trial, job.writer).instances.length === 0 && job.skipEmpty) {
        count(writable(sample, job.writer).context.tally.skippedSamples, 'empty');
        return [];
      }
    }
    const digest = await unlessBad(() => digestOfPicture(sample));
    if (digest === undefined || job.onError === 'skip') (await decodeSample(sample))();
    // An augmented export says which of its images are views of one.
    const origin = sample.fields?.source_image_id;
    return [[digest ?? sample.source.file, ...(origin == null ? [] : [`from ${stringifyJson(origin)}`])]];
  }
  const candidates: Candidate[] = [];
  let index = 0;
  for await (const [keys] of runImages(dataset, NO_PIPELINE, examine, job)) {
    if (keys) candidates.push({ index, keys });
    index++;
  }
  return candidates;
}

function digestOfPicture({ source: { picture } }: Sample): string | Promise<string> {
  const content = picture.kind === 'raw' ? picture.data : picture.file;
  return typeof content === 'string' ? digestOf(content) : createHash('sha256').update(content).digest('hex');
}
