import { type Mention, translate } from '../languages/mentions.js';
import { type About, inPython, keyword } from '../languages/python.js';

const spell = ({ name, owner, value }: Mention): string | undefined =>
  owner === 'dataset' || name === 'onError' ? keyword(name, value) : undefined;

/** As `inPython`, for a `maskline.Dataset`, whose data options are all keywords. */
export function inDatasetKeywords(text: string, stage?: string, about?: About): string {
  // With a dataset's stage, "fields must be ..." would be translated a second time.
  return inPython(translate(text, spell, stage), /dataset$/i.test(stage ?? '') ? undefined : stage, about);
}
