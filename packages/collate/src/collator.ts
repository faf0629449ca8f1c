import { type Batch, type Collator, count, MasklineError, type Sample, settle } from '@maskline/core';
import { withoutVoid } from '@maskline/core/plugin';
import { batchMasks } from './batch-masks.js';
import { batchCost, checkBudget } from './budget.js';
import { compactForm } from './compact.js';
import { namedFields } from './fields.js';
import { batchFormat } from './format.js';
import { runHooks } from './hooks.js';
import { expectNoClass, expectNotBackground } from './ignore-label.js';
import { ImageTensors } from './image-tensor.js';
import { labelTensors } from './label-tensors.js';
import { maskTensors } from './mask-tensors.js';
import { optionalTensors } from './optional-tensors.js';
import { type CollatorOptions, decidingOptions, resolveOptions } from './options.js';
import { stuffTensor, voidsOf, withoutCrowds } from './stuff.js';
import { tileWindows } from './tile-windows.js';
import { isWrapper, standInFor, wrapperWith } from './wrapped.js';

function timed<T>({ context }: Sample, stage: string, work: () => T): T {
  const started = performance.now();
  const result = work();
  count(context.tally.milliseconds, stage, performance.now() - started);
  return result;
}

/** Describes a pipeline's batches. A loader runs it; in a plain stream, use `collate`. */
export function collator(options: CollatorOptions = {}): Collator {
  const settings = resolveOptions(options);
  expectNotBackground(settings);
  const { hooks, cacheBytes, crowds, groupByAspect, reducedDecode } = settings;
  const imageTensors = new ImageTensors(settings);
  const own: Collator = {
    options: decidingOptions(settings),
    groupByAspect,
    cacheBytes,
    reducedDecode,

    measure(samples) {
      try {
        return batchCost(samples.map(withoutVoid), batchFormat(samples, settings), settings);
      } catch {
        // `assemble` refuses these samples for the same reason, unless a wrapper mends them first.
        return { bytes: 0, cause: 'no format', remedy: 'other samples', place: {} };
      }
    },

    with(overrides) {
      return isWrapper(this, own) ? wrapperWith(this, own, overrides) : collator({ ...options, ...overrides });
    },

    compact() {
      // A wrapper must see the tensors that it was written for.
      return isWrapper(this, own) ? this : compactForm(own, settings);
    },

    async prepare(sample) {
      const standIn = standInFor(own, sample);
      if (standIn) return standIn.prepare(sample);
      const wanted = crowds === 'drop' ? withoutCrowds(sample, settings) : sample;
      return imageTensors.prepare(timed(sample, 'masks', () => settle(wanted)));
    },

    async assemble(prepared, allocate) {
      const samples = prepared.map(withoutVoid);
      if (samples.length === 0) {
        throw new MasklineError('EMPTY_BATCH', 'a batch needs a sample', { stage: 'collate', kind: 'usage' });
      }
      const [first] = samples;
      const standIn = standInFor(own, first);
      if (standIn) return standIn.assemble(prepared, allocate);
      if (settings.classMap) for (const sample of samples) expectNoClass(settings, sample);
      const format = batchFormat(samples, settings);
      checkBudget(batchCost(samples, format, settings), settings.maxBytes);
      const labels = { ...labelTensors(samples, format), ...stuffTensor(samples), ...namedFields(samples, format) };
      const images = await imageTensors.assemble(prepared, format, allocate);
      const materials = { samples, voids: prepared.map(voidsOf), format, allocate, masks: batchMasks(samples, format) };
      const masks = timed(first, 'masks', () => maskTensors(materials.masks, format, settings.masks, allocate));
      const optional = {
        ...tileWindows(samples),
        ...timed(first, 'masks', () => optionalTensors(materials, settings)),
      };
      const taken = [...Object.keys(optional), ...(labels.stuff ? ['stuff'] : [])];
      const hooked = (): Batch['extra'] => runHooks(hooks, samples, format, allocate, taken);
      const extra = hooks.length > 0 ? timed(first, 'hooks', hooked) : {};
      return { images, ...labels, ...masks, ...optional, extra, format };
    },
  };
  return own;
}
