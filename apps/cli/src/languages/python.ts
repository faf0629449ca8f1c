import type { Reword } from '@maskline/serve';
import { type Mention, parseValue, translate } from './mentions.js';

export type About = NonNullable<Parameters<Reword>[2]>;

/** Options of a dataset or a recipe that are keywords of `maskline.Loader` too. */
const KEYWORDS = ['images', 'format', 'split', 'masks'];

/** The options of recipes that stand for steps. The others are the collator's. */
const STEP_OPTIONS = ['normalize', 'skipEmpty'];

/** Stages whose options are built in, whatever the pipeline. */
const BUILT_IN_STAGES = ['collate', 'dataset', 'openDataset', 'tiled'];

export const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

function literal(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  return value === undefined ? '...' : JSON.stringify(value);
}

export const keyword = (name: string, value: unknown): string =>
  value === undefined ? snakeCase(name) : `${snakeCase(name)}=${literal(value)}`;

function spell({ name, owner, value }: Mention, { isRecipe = true, stepPositions }: About): string {
  const entry = (argument: string, key: string): string => `${argument}={"${key}": ${literal(value)}}`;
  if (owner === 'evaluation') return keyword(name, value);
  if (owner === 'loader' || KEYWORDS.includes(name)) return keyword(name === 'evaluation' ? 'eval' : name, value);
  if (owner === 'dataset') return entry('data_options', snakeCase(name));
  if (isRecipe) return entry('options', snakeCase(name));
  if (!STEP_OPTIONS.includes(name)) return entry('collate', name === 'canvas' ? 'size' : snakeCase(name));
  return stepPositions ? `T.${snakeCase(name)}` : entry('options', name);
}

/** Leaves values alone: what is quoted or follows "but is". So too the keys that the user typed. */
function withSnakeNames(text: string, { typedKeys = [] }: About): string {
  return text.replace(/"[^"]*"|(?<!\w)'[^']*'|, but is .*|\b[a-z][a-z\d]*(?:[A-Z][a-z\d]*)+\b/gs, (found) =>
    /^\w/.test(found) && !typedKeys.includes(found) ? snakeCase(found) : found,
  );
}

/** Names steps by their place in `transforms`, which also has steps that run in Python. */
function inTransforms(text: string, positions: readonly number[], { code }: About): string {
  const place = (index: string): string => `transforms[${positions[Number(index)] ?? index}]`;
  if (code === 'CHECKPOINT_MISMATCH') {
    const path = /\boptions\.(?:train|eval)\[(\d+)\]/g;
    return text.replace(path, (_, index: string) => place(index));
  }
  return text
    .replace(/^train\[(\d+)\]/, (_, index: string) => place(index))
    .replace(/^(transforms\S+: )train(?= passes)|^train(?=: )/, '$1transforms')
    .replace(/(?<=^(?:transforms|collate\.hooks)\S+ \()\w+(?=\))/, snakeCase)
    .replace('belongs in train or eval', 'belongs in transforms');
}

/** A library's message, with each option and step as it is typed in Python. */
export const inPython: Reword = (text, stage, about = {}) => {
  const { code, isRecipe, stepPositions, hasModules } = about;
  // A step's own option may have the name of a collator's, as `labels` has.
  const spelt = /^(train|eval)\[/.test(text) ? text : translate(text, (mention) => spell(mention, about), stage);
  const isAboutOptions = code === 'BAD_OPTION' || code === 'UNKNOWN_OPTION';
  const isBuiltIn = isRecipe || BUILT_IN_STAGES.includes(stage ?? '') || (stepPositions && text.startsWith('collate:'));
  const named = isAboutOptions && isBuiltIn ? withSnakeNames(spelt, about) : spelt;
  if (!stepPositions) return named;

  const placed = inTransforms(named, stepPositions, about);
  const isOfBuiltInStep = /^\S+ \(\w+\): /.test(placed);
  // Python refuses a wrong keyword itself, so an unknown option is from a dict, whose keys are in camel case.
  if (code === undefined || code === 'UNKNOWN_OPTION' || (hasModules && !isOfBuiltInStep)) return placed;
  const withKeywords = placed.replace(/`(\w+)(?:: ([^`]+))?`/g, (_, name: string, value?: string) =>
    keyword(name, value && parseValue(value)),
  );
  return isOfBuiltInStep ? withSnakeNames(withKeywords, {}) : withKeywords;
};
