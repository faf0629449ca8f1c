import { type Mention, translate } from './mentions.js';

/** Options of a dataset or a recipe that are keywords of `maskline.Loader` too. */
const KEYWORDS = ['images', 'format', 'split', 'masks'];

const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);

function literal(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  return value === undefined ? '...' : JSON.stringify(value);
}

function spell({ name, owner, value }: Mention): string {
  if (owner !== 'loader' && !KEYWORDS.includes(name)) {
    return `${owner === 'dataset' ? 'data_options' : 'options'}={"${name}": ${literal(value)}}`;
  }
  const keyword = name === 'evaluation' ? 'eval' : snakeCase(name);
  return value === undefined ? keyword : `${keyword}=${literal(value)}`;
}

/** A library's message, with each option as it is typed in Python. */
export const inPython = (text: string, stage?: string): string => translate(text, spell, stage);
