// Libraries name an option as in TypeScript, in backticks: `clearCrowds`, or `split: 'val'`.
import { COMMON_DEFAULTS } from '@maskline/recipes';
import { Command } from 'commander';
import { addDataFlags } from '../commands/data-flags.js';

export interface Mention {
  readonly name: string;
  /** Whose option it is. */
  readonly owner: 'dataset' | 'loader' | 'recipe' | 'export' | 'evaluation';
  /** Undefined if the message gives none. */
  readonly value?: unknown;
}

const LOADER_OPTIONS = [
  ...['batchSize', 'workers', 'seed', 'epochs', 'shuffle', 'evaluation', 'rank', 'worldSize', 'repeatThreshold'],
  ...['onError', 'errorBudget', 'prefetch', 'memoryBudget', 'timeout', 'allowMismatch'],
];

const EXPORT_OPTIONS = ['out', 'to', 'task', 'splits', 'segmentation', 'overwrite'];

const EVALUATION_OPTIONS = ['type', 'maxDetections', 'sigmas', 'skipUnknown'];

function ownerOf(name: string): Mention['owner'] | undefined {
  if (EVALUATION_OPTIONS.includes(name)) return 'evaluation';
  if (EXPORT_OPTIONS.includes(name)) return 'export';
  if (LOADER_OPTIONS.includes(name)) return 'loader';
  if (Object.hasOwn(COMMON_DEFAULTS, name)) return 'recipe';
  const flags = addDataFlags(new Command()).options.map((option) => option.attributeName());
  return flags.includes(name) ? 'dataset' : undefined;
}

/** A simple literal, or else the text as it stands. */
export function parseValue(text: string): unknown {
  const quoted = /^'(.*)'$/s.exec(text);
  if (quoted) return quoted[1];
  try {
    return JSON.parse(text.replaceAll("'", '"'));
  } catch {
    return text;
  }
}

/** Stages whose `BAD_OPTION` is about one of these options. A transform may have its own of the same name. */
const CHECKING_STAGES = ['loader', 'dataset', 'openDataset', 'checkDataset', 'evaluate', 'maskline'];

/** Rewrites each option that a message names. With a `stage`, also the one in "batchSize must be ...". */
export function translate(text: string, spell: (mention: Mention) => string | undefined, stage?: string): string {
  const marked = CHECKING_STAGES.includes(stage ?? '') ? text.replace(/^(\w+: )?(\w+)(?= must be )/, '$1`$2`') : text;
  return marked.replace(/`(\w+)(?:: ([^`]+))?`/g, (whole, name: string, value?: string) => {
    const owner = ownerOf(name);
    const spelt = owner && spell({ name, owner, value: value === undefined ? undefined : parseValue(value) });
    return spelt ?? (text.includes(whole) ? whole : name);
  });
}
