import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { MasklineError } from '@maskline/core';
import { badOption } from '@maskline/core/plugin';
import {
  hasExtension,
  isFolder,
  isImageName,
  namesIn,
  stemOf,
  subFolder,
  unreadable,
  withoutExtension,
} from './files.js';
import { showSome } from './findings.js';
import type { DatasetFormat, DatasetOptions } from './options.js';

/** A format, and the file or folder that its reader starts from. */
export interface Source {
  readonly format: DatasetFormat;
  readonly path: string;
}

/** Files that lie among datasets without being annotations. */
const NOT_ANNOTATIONS = /^(notes|package(-lock)?|tsconfig|meta(data)?|dataset_info|captions_.*)\.json$/i;

/** Works out what a path holds. Where it could be several things, the error says what to pass. */
export function detectSource(path: string, options: DatasetOptions): Source {
  if (!existsSync(path)) throw unreadable(path, Object.assign(new Error('not found'), { code: 'ENOENT' }));
  return isFolder(path) ? detectFolder(path, options) : detectFile(path, options);
}

function detectFile(path: string, { format, split }: DatasetOptions): Source {
  const isYaml = hasExtension(path, '.yaml', '.yml');
  const byName = hasExtension(path, '.json') ? 'coco' : isYaml ? 'yolo' : undefined;
  const chosen = format ?? byName;
  if (chosen === 'coco' || chosen === 'lvis') {
    if (split !== undefined && !namesSplit(join(basename(dirname(resolve(path))), basename(path)), split)) {
      throw badOption('dataset', 'split', 'left out, since a COCO file is one split', split);
    }
    return { format: chosen, path };
  }
  if (chosen === 'yolo' && isYaml) return { format: chosen, path };
  const reason =
    "cannot tell what this file holds; pass a COCO or LVIS .json file, YOLO's data.yaml, or a dataset's folder";
  throw new MasklineError('UNKNOWN_FORMAT', reason, { file: path, kind: 'usage' });
}

/** `val` matches `instances_val2017.json` and `val/_annotations.coco.json`, but not `trainval.json`. */
function namesSplit(name: string, split: string): boolean {
  const words = name.toLowerCase().split(/[\\/_.-]/);
  return words.some((word) => [word, word.replace(/\d+$/, '')].includes(split.toLowerCase()));
}

function detectFolder(folder: string, { format, split }: DatasetOptions): Source {
  if (format === 'images' || format === 'voc') return { format, path: folder };
  const names = namesIn(folder);
  const inside = split === undefined ? undefined : subFolder(folder, split);
  const found: Source[] = [];
  if (format !== 'yolo') {
    for (const path of cocoFiles(folder, split)) found.push({ format: format ?? 'coco', path });
  }
  if (format === undefined || format === 'yolo') {
    const yamls = names.filter((name) => hasExtension(name, '.yaml', '.yml'));
    const usual = yamls.filter((name) => /^data(set)?$/i.test(withoutExtension(name)));
    for (const name of usual.length > 0 ? usual : yamls) found.push({ format: 'yolo', path: join(folder, name) });
    const hasLabels = subFolder(inside ?? folder, 'labels') !== undefined || hasLabelsBeside(names);
    if (yamls.length === 0 && (hasLabels || format === 'yolo')) found.push({ format: 'yolo', path: folder });
  }
  const xmlNames = namesIn(subFolder(folder, 'Annotations') ?? inside ?? folder);
  if (!format && xmlNames.some((name) => hasExtension(name, '.xml'))) found.push({ format: 'voc', path: folder });

  if (found.length === 1) return found[0];
  if (found.length > 1) {
    const choices = showSome(found.map((source) => `${source.path} (${source.format})`));
    const reason = `the folder holds several datasets: ${choices}; pass one of them, or set format or split`;
    throw new MasklineError('AMBIGUOUS_DATASET', reason, { file: folder, kind: 'usage' });
  }
  // Images are taken as unlabelled only where no labels can be hiding below them.
  const isFlat = (): boolean => names.every((name) => isImageName(name) || !isFolder(join(folder, name)));
  if (!format && split === undefined && names.some(isImageName) && isFlat()) {
    return { format: 'images', path: folder };
  }
  const wanted = `${format ?? 'COCO, YOLO or VOC'} annotations${split === undefined ? '' : ` for the split ${split}`}`;
  const wayOut = 'pass the annotations file, set split, or set format to images to load images without labels';
  throw new MasklineError('UNKNOWN_FORMAT', `found no ${wanted}; ${wayOut}`, { file: folder, kind: 'usage' });
}

function cocoFiles(folder: string, split?: string): string[] {
  const places = [folder, subFolder(folder, 'annotations'), split && subFolder(folder, split)];
  return places.flatMap((place) => {
    if (!place) return [];
    const names = namesIn(place).filter((name) => hasExtension(name, '.json') && !NOT_ANNOTATIONS.test(name));
    const wanted = names.filter((name) => split === undefined || namesSplit(join(basename(place), name), split));
    return wanted.map((name) => join(place, name));
  });
}

function hasLabelsBeside(names: readonly string[]): boolean {
  const stems = new Set(names.filter(isImageName).map(stemOf));
  return names.some((name) => hasExtension(name, '.txt') && stems.has(stemOf(name)));
}
