import { basename, dirname, join, relative, resolve } from 'node:path';
import type { Category } from '@maskline/core';
import { dataFault } from '../faults.js';
import { groupBy, hasExtension, withoutExtension, withSlashes } from '../file-names.js';
import { foldersIn, isFolder, namesIn, subFolder } from '../files.js';
import { identify, isOfKind } from '../foreign/find.js';
import { CVAT } from '../foreign/kinds.js';
import { toName } from '../names.js';
import type { DatasetOptions } from '../options.js';
import type { Reader, Split } from '../readers/reader.js';
import { splitNameOf } from '../readers/related-splits.js';
import { isSplitName } from '../readers/split-names.js';
import { scanAnnotations, textOf } from './elements.js';
import { readLabels } from './labels.js';
import { readCvatFile, subsetOf } from './read-file.js';
import { FIGURES } from './shapes.js';

/** In a folder with more, each XML file is one image's. */
const MAX_FILES = 64;

interface CvatSplit extends Split {
  /** Only where the file's images state theirs. */
  readonly subset?: string;
}

/** "CVAT for images 1.1". A split is a subset of a project's file, or a task's file. */
export const cvatReader: Reader<CvatSplit> = {
  givesWay: true,

  async recognise(path, { format, split }) {
    if (!isFolder(path)) return format || (await isOfKind(path, CVAT)) ? [{ path, sign: 'plain' }] : [];
    const files = await filesIn(path, split);
    if (files.length === 0) return [];
    return [{ path, sign: files.some((file) => resolve(dirname(file)) === resolve(path)) ? 'plain' : 'nested' }];
  },

  async splits(path, options) {
    if (!isFolder(path)) return orFault(await splitsOf(path, options));
    const files = await filesIn(path, options.split);
    const all: CvatSplit[] = [];
    for (const file of files) all.push(...(await splitsOf(file, options)));
    if (files.length === 1) return orFault(all);
    // Where the usual names do not tell them apart, splits go by their files.
    const byName = groupBy(all, ({ name }) => name);
    return all.map((split) => {
      if (split.name !== undefined && byName.get(split.name)?.length === 1) return split;
      const name = withSlashes(withoutExtension(relative(path, split.path))).replace(/\/annotations$/, '');
      return { ...split, name: split.subset === undefined ? name : `${name}/${split.subset}` };
    });
  },

  read: (draft, { subset }) => readCvatFile(draft, subset),
  categories: ({ path }) => categoriesOf(path),
};

/** The only file's fault goes before any question about its splits. */
function orFault(splits: CvatSplit[]): CvatSplit[] {
  if (splits[0].fault) throw splits[0].fault;
  return splits;
}

/** The CVAT files in a folder, in its `annotations` and in its splits' folders. */
async function filesIn(folder: string, split?: string): Promise<string[]> {
  const isWanted = (name: string): boolean => isSplitName(name) || name.toLowerCase() === split?.toLowerCase();
  const below = foldersIn(folder, isWanted).map((name) => join(folder, name));
  const files: string[] = [];
  for (const place of new Set([folder, subFolder(folder, 'annotations') ?? folder, ...below])) {
    const names = namesIn(place).filter((name) => hasExtension(name, '.xml'));
    const usual = names.filter((name) => name.toLowerCase() === 'annotations.xml');
    for (const name of new Set([...usual, ...names.slice(0, MAX_FILES)])) {
      const kind = (await identify(join(place, name)))?.kind;
      // An empty or damaged export must still be reported.
      if (kind === CVAT || (!kind && usual.includes(name))) files.push(join(place, name));
    }
  }
  return files;
}

/** A task's file is read only as far as its first image, since its images state no subset. */
async function splitsOf(file: string, options: DatasetOptions): Promise<CvatSplit[]> {
  const subsets = new Set<string>();
  let stated = '';
  const fault = await scanAnnotations(file, options, (element) => {
    if (element.name === 'meta') stated = element.children.map((owner) => textOf(owner, 'subset')).join('');
    if (element.name !== 'image') return undefined;
    if (subsets.size === 0 && element.attributes.subset === undefined) return 'stop';
    subsets.add(subsetOf(element));
    return undefined;
  }).then(() => undefined, dataFault);
  const split = { path: file, categorySource: resolve(file), fault };
  const isAsked = (name: string): boolean => name.toLowerCase() === options.split?.toLowerCase();
  const byPath =
    [basename(dirname(resolve(file))), withoutExtension(basename(file))].find(isAsked) ?? splitNameOf(file);
  if (fault) return [{ ...split, name: byPath }];
  if (subsets.size > 1 || (subsets.size === 1 && !subsets.has('default'))) {
    return [...subsets].map((subset) => ({ ...split, name: subset, subset }));
  }
  const name = byPath ?? (stated === '' || stated === 'default' ? undefined : stated);
  return [{ ...split, name, subset: subsets.size > 0 ? 'default' : undefined }];
}

async function categoriesOf(file: string): Promise<Category[]> {
  let listed: Category[] = [];
  const names = new Set<string>();
  await scanAnnotations(file, {}, (element) => {
    if (element.name === 'meta') listed = [...readLabels(element).values()].map(({ category }) => category);
    for (const { name, attributes } of element.name === 'image' ? element.children : []) {
      if (FIGURES.has(name) && attributes.label) names.add(toName(attributes.label));
    }
    return listed.length > 0 ? 'stop' : undefined;
  });
  return listed.length > 0 ? listed : [...names].sort().map((name, position) => ({ id: position + 1, name }));
}
