import { type Collator, type Instance, MasklineError, type Sample, stringifyJson } from '@maskline/core';
import { isVoid, rotatedBoxOf, withoutVoid } from '@maskline/core/plugin';
import { rectangleCorners } from '@maskline/masks';
import { inFlags } from '../languages/flags.js';
import { faultOf } from './faults.js';
import type { Draw, Loss } from './protocol.js';
import { markOf, sceneOf } from './scenes.js';
import { originOf, type Run, type Trace, type TracedStep, trace } from './trace.js';

export interface Wanted {
  readonly image: number;
  readonly draw: number;
  readonly view: number;
  /** Past the last step, that one. */
  readonly step: number;
  readonly side: number;
}

interface Frame {
  readonly name: string;
  readonly sample: Sample;
  readonly step?: TracedStep;
}

const keyOf = (instance: Instance): string => originOf(instance).key;

/** The steps that led to one of the samples that the image became. With no result, those as far as the first got. */
function framesOf({ steps }: Trace, source: Sample, result?: Sample): Frame[] {
  const branchAt = (depth: number): number => result?.context.path[depth] ?? 0;
  const frames: Frame[] = [{ name: 'source', sample: source }];
  for (const step of steps) {
    const { name, input, output } = step;
    const { path } = input.context;
    const sample =
      output && ('instances' in output ? output : output.at(output.length > 1 ? branchAt(path.length) : 0));
    if (sample && path.every((branch, depth) => branch === branchAt(depth))) {
      frames.push({ name, sample, step });
    }
  }
  return result ? [...frames, { name: 'collate', sample: result }] : frames;
}

/** Finds the frame in which each loss happens, and the one before it, if that shows the instance. */
function placeLosses({ losses }: Trace, frames: readonly Frame[]): Loss[] {
  const keys = frames.map(({ sample }) => new Set(sample.instances.map(keyOf)));
  return losses.map(({ during, ...loss }) => {
    const lastSeen = keys.findLastIndex((each) => each.has(loss.key));
    // A drop in another view, in the collator or in a plain operator is placed where this view stops showing it.
    const own = frames.findIndex(({ step }) => during && step === during);
    const at = own < 0 ? lastSeen + 1 : own;
    // A mix that takes an image twice may lose one copy, and go on to show the other.
    if (lastSeen !== at - 1) return { ...loss, at };
    return at > 0 && at < frames.length ? { ...loss, at, lastSeen } : loss;
  });
}

/** Makes the batch of one sample, for the collator's errors. It has no pixels, and runs where bitmaps were asked for. */
async function tryBatch(collate: Collator, sample: Sample): Promise<void> {
  const light = ['dense', 'bits'].includes(String(collate.options.masks)) ? collate.with({ masks: 'rle' }) : collate;
  await light.assemble([{ ...sample, layers: [] }], (_, bytes) => new Uint8Array(bytes));
}

const withRotatedBoxes = (sample: Sample): Sample => ({
  ...sample,
  instances: sample.instances.map((each) =>
    each.stuff ? each : { ...each, corners: rectangleCorners(rotatedBoxOf(each)) },
  ),
});

export function skipped({ tally }: Trace): MasklineError {
  const reason = `the pipeline leaves this draw out, ${stringifyJson(tally.skippedSamples)}; a loader takes another image`;
  return new MasklineError('SKIPPED', reason);
}

export async function drawOf(run: Run, { image, draw, view, step, side }: Wanted): Promise<Draw> {
  const traced = await trace(run, image, draw);
  const { source, results, tally } = traced;
  if (!source) throw traced.error ?? skipped(traced);
  let result = results.at(Math.min(view, results.length - 1));
  const problem = result
    ? await tryBatch(run.collate, result).catch(faultOf)
    : faultOf(traced.error ?? skipped(traced));
  if (result && run.collate.options.rotatedBoxes) result = withRotatedBoxes(result);

  const frames = framesOf(traced, source, result);
  const losses = placeLosses(traced, frames);
  const shown = Math.min(step, frames.length - 1);
  const { sample } = frames[shown];
  const lostNext = new Map(losses.filter(({ lastSeen }) => lastSeen === shown).map((loss) => [loss.key, loss]));
  const marks = sample.instances.map((instance) => {
    const loss = isVoid(instance) ? undefined : lostNext.get(keyOf(instance));
    return { ...markOf(instance, sample, keyOf(instance)), lost: loss && `${loss.step}: ${loss.reason}` };
  });
  const scene = await sceneOf(sample, marks, side);
  return {
    steps: frames.map(({ name, sample, step }) => ({
      name,
      idle: sample === step?.input,
      instances: withoutVoid(sample).instances.length,
    })),
    shown,
    scene: problem && shown === frames.length - 1 ? { ...scene, fault: problem } : scene,
    views: results.length,
    losses,
    warnings: Object.entries(tally.warnings).map(([code, { message }]) => ({ code, message: inFlags(message) })),
  };
}
