import { type Mention, translate } from './mentions.js';

/** Options that no flag sets. */
const WITHOUT_FLAG = ['shuffle', 'prefetch'];

const kebabCase = (name: string): string => name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);

/** One word for a POSIX shell. The value may be a name from the user's files. */
export function shellWord(value: unknown): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return /^[\w./,=:+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function spell({ name, owner, value }: Mention): string | undefined {
  if (WITHOUT_FLAG.includes(name)) return undefined;
  if (owner === 'recipe' && name !== 'masks') return `--set ${name}=${value === undefined ? '...' : shellWord(value)}`;
  const flag = name === 'evaluation' ? '--eval' : `--${kebabCase(name)}`;
  return value === undefined || value === true ? flag : `${flag} ${shellWord(value)}`;
}

/** A library's message, with each option as it is typed on the command line. */
export const inFlags = (text: string, stage?: string): string => translate(text, spell, stage);
