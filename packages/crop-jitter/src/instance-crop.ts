import { type SizeOption, type Transform, transform } from '@maskline/core';
import { count, expectBetween, expectOneOf, toSize } from '@maskline/core/plugin';
import { instanceChooser } from './choose-instance.js';
import { type CutOptions, cutter } from './cutter.js';
import { randomRegion } from './random-crop.js';
import { regionShowing } from './region-showing.js';

export interface InstanceCropOptions extends CutOptions {
  /** The crop's size in pixels. Required. */
  readonly size: SizeOption;
  /** The names of the classes to choose from. Default: all things, or all stuff if the dataset has only that. */
  readonly classes?: readonly string[];
  /**
   * An instance's chance is divided by the dataset's count of its class to this power: at 1, one of a class that is ten
   * times rarer is ten times as likely. From 0 to 10. Default 0.
   */
  readonly rarity?: number;
  /** From 0, which centres the instance as far as the image allows, to 1, which puts it anywhere. Default 1. */
  readonly jitter?: number;
  /** With no instance to choose: a `random` crop, or `skip` the sample, except in evaluation. Default `random`. */
  readonly ifNone?: 'random' | 'skip';
}

/** Cuts out a region around one instance that is not a crowd, with all of its box if that fits. */
export function instanceCrop(options: InstanceCropOptions): Transform {
  const name = 'instanceCrop';
  const { size, classes, rarity = 0, jitter = 1, ifNone = 'random', ...shared } = { ...options };
  const cut = cutter(name, shared);
  const wanted = toSize(name, 'size', size);
  expectBetween(name, 'jitter', jitter, 0, 1);
  expectOneOf(name, 'ifNone', ifNone, ['random', 'skip']);
  const choose = instanceChooser(name, classes, rarity);

  return transform(name, (sample, random) => {
    const instance = choose(sample, random);
    if (instance) return cut(sample, regionShowing(instance, sample, wanted, jitter, random));
    if (ifNone === 'random' || sample.context.evaluation) return cut(sample, randomRegion(sample, wanted, random));
    count(sample.context.tally.skippedSamples, 'no-chosen-instance');
    return [];
  });
}
