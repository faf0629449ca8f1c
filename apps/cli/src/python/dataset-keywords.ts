import { translate } from '../languages/mentions.js';
import { type About, inPython, snakeCase } from '../languages/python.js';

/** As `inPython`, for a `maskline.Dataset`, whose data options are all keywords. */
export function inDatasetKeywords(text: string, stage?: string, about?: About): string {
  const withKeywords = translate(
    text,
    ({ name, owner, value }) => {
      if (owner !== 'dataset') return undefined;
      if (value === undefined) return snakeCase(name);
      return `${snakeCase(name)}=${value === true ? 'True' : value === false ? 'False' : JSON.stringify(value)}`;
    },
    stage,
  );
  // No stage, or a keyword that "must be" something would be translated a second time.
  return inPython(withKeywords, stage === 'loader' || text.startsWith('onError') ? stage : undefined, about);
}
