// The outer shape of the stored format.
import { badOption, MasklineError } from '@maskline/core';
import { fault, suggest } from './faults.js';
import { HEADER, type Options } from './step.js';

const KEYS = ['format', 'version', 'train', 'eval', 'collate'];

/** Lists and objects inside each other. Each combinator takes two levels. */
const MAX_DEPTH = 100;
const MAX_VALUES = 100_000;

export const isObject = (value: unknown): value is Options =>
  Object.prototype.toString.call(value) === '[object Object]';

export function checkFormat(data: unknown): asserts data is Options {
  if (!isObject(data) || data.format !== HEADER.format) {
    const reason = 'this is not a Maskline pipeline, which is an object with "format": "maskline-pipeline"';
    throw new MasklineError('BAD_PIPELINE', reason, { stage: 'pipeline', kind: 'usage' });
  }
  const { version } = data;
  if (typeof version === 'number' && version !== HEADER.version) {
    const advice = version > HEADER.version ? '; update Maskline' : '';
    const reason = `it has version ${version}, but this release reads version ${HEADER.version}${advice}`;
    const details = { stage: 'pipeline', expected: HEADER.version, actual: version };
    throw new MasklineError('PIPELINE_VERSION', reason, { ...details, kind: 'usage' });
  }
  checkValues(data);
  if (version !== HEADER.version) throw badOption('pipeline', 'version', `the number ${HEADER.version}`, version);
  const unknown = Object.keys(data).find((key) => !KEYS.includes(key));
  if (unknown !== undefined) throw fault(unknown, `a pipeline has no such key${suggest(unknown, KEYS)}`);
}

/** Refuses what a checkpoint could not hold, and bounds every later walk. */
function checkValues(data: Options): void {
  let values = 0;
  const visit = (value: unknown, path: readonly string[]): void => {
    if (path.length > MAX_DEPTH) {
      throw fault(path.slice(0, 2).join(''), `it is nested past the limit of ${MAX_DEPTH} lists and objects`);
    }
    if (++values > MAX_VALUES) throw fault(path[0], `it passes the limit of ${MAX_VALUES} values`);
    if (Array.isArray(value)) return value.forEach((each, index) => visit(each, [...path, `[${index}]`]));
    if (isObject(value)) return Object.entries(value).forEach(([key, each]) => visit(each, [...path, `.${key}`]));
    const isPlain = value === null || ['undefined', 'string', 'boolean'].includes(typeof value);
    if (!isPlain && !Number.isFinite(value)) throw fault(path.join(''), 'it is not a value that JSON can hold');
  };
  for (const [key, value] of Object.entries(data)) visit(value, [key]);
}
