import { dirname, join } from 'node:path';
import { type Category, MasklineError } from '@maskline/core';
import { unlessBad } from '../faults.js';
import { isFile } from '../files.js';
import { show } from '../findings.js';
import { readInTurn } from '../many-files.js';
import type { DatasetOptions } from '../options.js';
import { isSplitName } from '../readers/split-names.js';
import { readLines } from '../text-files.js';
import { yamlSplits } from '../yolo/data-yaml.js';
import { type DotaSplit, labelFilesIn } from './layout.js';
import { readDotaLine } from './line.js';

/** The classes of the data.yaml that Roboflow puts above the labels. */
export class ListedClasses {
  private readonly ids: Map<string, Category['id']>;

  constructor(
    readonly categories: readonly Category[],
    private readonly file: string,
  ) {
    // In a line, a name's spaces become hyphens.
    const hyphenated = categories.map(({ id, name }) => [name.replaceAll(' ', '-'), id] as const);
    this.ids = new Map([...hyphenated, ...categories.map(({ id, name }) => [name, id] as const)]);
  }

  idOf(name: string): Category['id'] {
    const id = this.ids.get(name);
    if (id !== undefined) return id;
    throw new MasklineError('UNKNOWN_CATEGORY', `the class ${show(name)} is not in ${this.file}`, { actual: name });
  }
}

export async function listedClasses({ labelFolder }: DotaSplit): Promise<ListedClasses | undefined> {
  const parent = dirname(labelFolder);
  const isInSplit = labelFolder.split(/[\\/]/).slice(-2).some(isSplitName);
  const file = [parent, ...(isInSplit ? [dirname(parent)] : [])].map((each) => join(each, 'data.yaml')).find(isFile);
  if (file === undefined) return undefined;
  const categories = (await yamlSplits(file, {})).at(0)?.meaning?.().categories;
  // With `nc` alone, they are named by their numbers.
  return categories?.some(({ id, name }) => name !== String(id)) ? new ListedClasses(categories, file) : undefined;
}

/** The listed classes, or else the names that the split's lines use. */
export async function dotaCategories(split: DotaSplit, options: DatasetOptions): Promise<readonly Category[]> {
  const listed = await listedClasses(split);
  if (listed) return listed.categories;
  const names = new Set<string>();
  const files = [...labelFilesIn(split.labelFolder).values()];
  await readInTurn(options, 'label files of other splits, for their classes', files, (file) => addNamesIn(file, names));
  return [...names].map((name) => ({ id: name, name }));
}

export async function addNamesIn(file: string, names: Set<string>): Promise<void> {
  for (const line of (await unlessBad(() => readLines(file))) ?? []) {
    if (/^[-+.\d]/.test(line)) await unlessBad(() => names.add(readDotaLine(line).name));
  }
}
