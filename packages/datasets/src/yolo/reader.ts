import { join } from 'node:path';
import { hasExtension, withoutExtension } from '../file-names.js';
import { foldersIn, isFolder, namesIn, subFolder } from '../files.js';
import type { Reader, Source } from '../readers/reader.js';
import { isSplitName } from '../readers/split-names.js';
import { readHead } from '../text-files.js';
import { yamlSplits } from './data-yaml.js';
import { darknetFileIn, darknetSplits, folderSplits, hasLabelsFolder, holdsLabels, listsIn } from './folder-splits.js';
import type { YoloSplit } from './layout.js';
import { readYoloSplit, yoloCategories } from './read-split.js';

const isYaml = (name: string): boolean => hasExtension(name, '.yaml', '.yml');
/** A key for a split, with something other than a setting after it. */
const NAMES_A_SPLIT =
  /(^|[{,]\s*)["']?(train|val|valid|validation|minival|test)\d*["']?[ \t]*:(?![ \t]*(true|false)\b)(?!\s*\n\s+\w+:\s)/im;

/** Ultralytics' YAML file, Darknet's data file, or a folder with neither. */
export const yoloReader: Reader<YoloSplit> = {
  async recognise(path, { format, split }): Promise<Source[]> {
    if (!isFolder(path)) return isYaml(path) || hasExtension(path, '.data') ? [{ path, sign: 'plain' }] : [];
    const yamls = await yamlsIn(path);
    if (yamls.length > 0) return yamls.map((file) => ({ path: file, sign: 'plain' }));
    const asked = split === undefined ? undefined : subFolder(path, split);
    if (format || holdsLabels(path) || (asked && hasLabelsFolder(asked))) return [{ path, sign: 'plain' }];
    const below = [...foldersIn(path, isSplitName).map((name) => join(path, name)), ...(asked ? [asked] : [])];
    const isNested = below.some(holdsLabels) || (await darknetFileIn(path)) || (await listsIn(path)).size > 0;
    return isNested ? [{ path, sign: 'nested' }] : [];
  },

  splits(path, options) {
    if (isFolder(path)) return folderSplits(path, options);
    return isYaml(path) ? yamlSplits(path, options) : darknetSplits(path, options);
  },

  read: readYoloSplit,
  categories: yoloCategories,
};

/** `data.yaml` or `dataset.yaml`, or else any YAML file that names a split. */
async function yamlsIn(folder: string): Promise<string[]> {
  const names = namesIn(folder).filter(isYaml);
  const chosen = names.filter((name) => /^data(set)?$/i.test(withoutExtension(name)));
  for (const name of chosen.length > 0 ? [] : names) {
    if (NAMES_A_SPLIT.test(await readHead(join(folder, name)))) chosen.push(name);
  }
  return chosen.map((name) => join(folder, name));
}
