import { subFolder } from '../files.js';
import { xmlFilesIn } from './layout.js';
import { elementOf } from './object.js';
import { readVocFile } from './xml.js';

/** By their value in `SegmentationClass`. */
const NAMES = (
  'background aeroplane bicycle bird boat bottle bus car cat chair cow diningtable dog horse motorbike person ' +
  'pottedplant sheep sofa train tvmonitor'
).split(' ');

const FILES_TRIED = 20;

/** The names of the values in a folder's class maps, if it is Pascal VOC itself. Many others have its layout. */
export async function vocClassNames(root: string): Promise<readonly string[] | undefined> {
  const folder = subFolder(root, 'Annotations');
  const files = folder === undefined ? [] : [...xmlFilesIn(folder).values()].slice(0, FILES_TRIED);
  for (const file of files) {
    const { element, objects } = await readVocFile(file);
    const { database } = elementOf(element.source);
    const isVoc = typeof database === 'string' && /^The VOC20\d\d Database$/.test(database);
    if (!isVoc || !objects.every(({ name }) => NAMES.includes(name))) return undefined;
  }
  return files.length > 0 ? NAMES : undefined;
}
