import { MasklineError } from '../errors.js';
import { badOption, expectInteger, expectNoOtherOptions, expectOneOf } from '../options.js';
import type { RawPicture } from '../picture.js';
import type { Sample } from '../model.js';
import type { Transform } from '../transform.js';
import { emitsInstances, labelsKept } from './keeps-labels.js';
import { labelsFollowPixels } from './labels-follow-pixels.js';
import { type Check, inputUntouched, manyInstances, repeatable, zeroInstances } from './sample-checks.js';
import { type Case, CROWDED, EMPTY, MIXED, type Scene } from './scenes.js';
import { Harness } from './harness.js';
import { cleanTeardown } from './teardown.js';
import { tightBoxes } from './tight-boxes.js';

export type CheckName =
  | 'repeatable'
  | 'input untouched'
  | 'zero instances'
  | 'over 512 instances'
  | 'labels follow pixels'
  | 'clean teardown'
  | 'emits instances'
  | 'labels kept'
  | 'tight boxes';

export interface CheckTransformOptions {
  /** Draws a sample as 8-bit RGB: `render` from `@maskline/pixels`. */
  readonly render: (sample: Sample) => RawPicture | Promise<RawPicture>;
  /** Adds the checks `emits instances`, `labels kept` and `tight boxes`. Default false. */
  readonly strict?: boolean;
  /** How many seeds each check tries. Raise it for a transform that seldom acts. Default 8. */
  readonly seeds?: number;
  /** Checks that the transform is not meant to pass. Default: none. */
  readonly skip?: readonly CheckName[];
  /** The longest that one run may take, in milliseconds. Default 30,000. */
  readonly timeout?: number;
}

const CHECKS: Readonly<Record<CheckName, readonly [Check, ...Scene[]]>> = {
  repeatable: [repeatable, MIXED],
  'input untouched': [inputUntouched, MIXED],
  'zero instances': [zeroInstances, EMPTY],
  'over 512 instances': [manyInstances, CROWDED],
  'labels follow pixels': [labelsFollowPixels, MIXED, CROWDED],
  'clean teardown': [cleanTeardown, MIXED],
  'emits instances': [emitsInstances, MIXED],
  'labels kept': [labelsKept, MIXED],
  'tight boxes': [tightBoxes, MIXED],
};

const STRICT_ONLY: readonly CheckName[] = ['emits instances', 'labels kept', 'tight boxes'];

const STAGE = 'checkTransform';

/**
 * Runs the checks that every plugin should pass, on painted images of 161 x 113 that can draw partners.
 * Rejects with `CHECK_FAILED` at the first fault, naming the check and the case.
 */
export async function checkTransform(make: () => Transform, options: CheckTransformOptions): Promise<void> {
  const { render, strict = false, seeds = 8, skip = [], timeout = 30_000, ...unknown } = { ...options };
  const names = Object.keys(CHECKS) as CheckName[];
  expectNoOtherOptions(STAGE, unknown);
  // A transform is a function too, but one that takes a stream.
  if (typeof make !== 'function' || make.length > 0) {
    throw badOption(STAGE, 'the first argument', 'a function that makes the transform, as in () => flip()', make);
  }
  if (typeof render !== 'function') throw badOption(STAGE, 'render', 'the render function of @maskline/pixels', render);
  expectOneOf(STAGE, 'strict', strict, [true, false]);
  expectInteger(STAGE, 'seeds', seeds, 1);
  expectInteger(STAGE, 'timeout', timeout, 1, 2 ** 31 - 1);
  const skipped: unknown = skip;
  if (!Array.isArray(skipped)) throw badOption(STAGE, 'skip', 'a list of checks', skip);
  for (const name of skip) expectOneOf(STAGE, 'skip', name, names);

  const harness = new Harness(make, render, timeout);
  for (const name of names.filter((name) => !skip.includes(name) && (strict || !STRICT_ONLY.includes(name)))) {
    const [check, ...scenes] = CHECKS[name];
    for (const scene of scenes) {
      for (let seed = 0; seed < seeds; seed++) await runCheck(name, check, harness, { scene, seed });
    }
  }
}

async function runCheck(name: CheckName, check: Check, harness: Harness, testCase: Case): Promise<void> {
  const failure = (fault: string, cause?: unknown): MasklineError => {
    const reason = `"${name}" failed on ${testCase.scene.name}, seed ${testCase.seed}: ${fault}`;
    return new MasklineError('CHECK_FAILED', reason, { stage: STAGE, kind: 'usage', cause });
  };
  const fault = await check(harness, testCase).catch((error: unknown) => {
    throw failure(error instanceof Error ? error.message : String(error), error);
  });
  if (fault) throw failure(fault);
}
