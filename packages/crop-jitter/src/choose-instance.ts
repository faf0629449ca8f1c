import { type Category, type Context, createTally, type Instance, MasklineError, settle } from '@maskline/core';
import type { Random, Sample } from '@maskline/core';
import { badOption, closest, expectBetween } from '@maskline/core/plugin';

/** A message lists no more of the dataset's classes. */
const MAX_LISTED = 20;

/**
 * Checks `classes` and `rarity`, and gives the function that draws an instance, settled. One that earlier crops have
 * cut is less likely by as much, and one of which nothing shows is never drawn.
 */
export function instanceChooser(
  stage: string,
  classes: readonly string[] | undefined,
  rarity: number,
): (sample: Sample, random: Random) => Instance | undefined {
  const given: unknown = classes;
  const areNames = Array.isArray(given) && given.length > 0 && given.every((name) => typeof name === 'string');
  if (classes !== undefined && !areNames) throw badOption(stage, 'classes', 'a list of at least one name', classes);
  expectBetween(stage, 'rarity', rarity, 0, 10);
  const names = classes && new Set(classes);
  const known = new WeakMap<object, readonly number[]>();

  function weightsByLabel({ dataset }: Context): readonly number[] | undefined {
    if (!names && rarity === 0) return undefined;
    if (!dataset) {
      const reason = `\`${names ? 'classes' : 'rarity'}\` needs a dataset; use a loader, or seeded(seed, { partners: dataset })`;
      throw new MasklineError('NO_DATASET', reason, { stage, kind: 'usage' });
    }
    if (!known.has(dataset)) {
      for (const name of names ?? []) expectClass(stage, name, dataset.categories);
      const counts = rarity > 0 ? dataset.classCounts().instances : [];
      const weights = dataset.categories.map(({ name }, label) =>
        names?.has(name) === false ? 0 : (counts[label] || 1) ** -rarity,
      );
      known.set(dataset, weights);
    }
    return known.get(dataset);
  }

  return (sample, random) => {
    const byLabel = weightsByLabel(sample.context);
    // In a dataset with things, the crop is for those.
    const takesStuff = names ?? (sample.context.dataset?.categories ?? sample.instances).every(({ stuff }) => stuff);
    const weights = sample.instances.map(({ crowd, stuff, label, visibility }) =>
      crowd || (stuff && !takesStuff) ? 0 : visibility * (byLabel ? (byLabel[label] ?? 0) : 1),
    );
    while (weights.some((weight) => weight > 0)) {
      const index = drawWeighted(weights, random);
      const shown = settledAlone(sample.instances[index], sample);
      if (shown) return shown;
      weights[index] = 0;
    }
    return undefined;
  };
}

function expectClass(stage: string, name: string, categories: readonly Category[]): void {
  const expected = categories.map((category) => category.name);
  if (expected.includes(name)) return;
  const near = closest(name, expected);
  const listed = expected.slice(0, MAX_LISTED).join(', ') + (expected.length > MAX_LISTED ? ', ...' : '');
  const advice = near ? `did you mean ${JSON.stringify(near)}?` : `it has ${listed || 'none'}`;
  const reason = `\`classes\` names ${JSON.stringify(name)}, which is no class of the dataset; ${advice}`;
  throw new MasklineError('BAD_OPTION', reason, { stage, expected, actual: name, kind: 'usage' });
}

function drawWeighted(weights: readonly number[], random: Random): number {
  let sum = 0;
  const ends = weights.map((weight) => (sum += weight));
  const drawn = random.between(0, sum);
  return ends.findIndex((end) => end > drawn || end === sum);
}

/** Fills only this mask, and counts no drop: the instance stays in the sample until that is settled. */
function settledAlone(instance: Instance, sample: Sample): Instance | undefined {
  const context = { ...sample.context, tally: createTally() };
  return settle({ ...sample, instances: [{ ...instance, views: undefined }], context }).instances.at(0);
}
