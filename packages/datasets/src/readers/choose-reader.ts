import { MasklineError } from '@maskline/core';
import { badOption } from '@maskline/core/plugin';
import { classMapsReader } from '../class-maps/reader.js';
import { cocoReader } from '../coco/reader.js';
import { cvatReader } from '../cvat/reader.js';
import { dotaReader } from '../dota/reader.js';
import { unlessBad, unreadable } from '../faults.js';
import { exists, isFolder } from '../files.js';
import { showSome } from '../findings.js';
import { findLabelFile, unreadLabels } from '../foreign/find.js';
import { imagesReader } from '../images/reader.js';
import { labelmeReader } from '../labelme/reader.js';
import type { DatasetFormat, DatasetOptions } from '../options.js';
import { panopticReader } from '../panoptic/reader.js';
import { segmentAnythingReader } from '../segment-anything/reader.js';
import { vocReader } from '../voc/reader.js';
import { yoloReader } from '../yolo/reader.js';
import { splitsNamed } from './choose-split.js';
import type { Reader, Source, Split } from './reader.js';

const READERS: Record<DatasetFormat, Reader> = {
  coco: cocoReader,
  lvis: cocoReader,
  yolo: yoloReader,
  voc: vocReader,
  'class-maps': classMapsReader,
  panoptic: panopticReader,
  dota: dotaReader,
  labelme: labelmeReader,
  cvat: cvatReader,
  'segment-anything': segmentAnythingReader,
  images: imagesReader,
};

/** The options that mean something to one format alone. */
const OWN_OPTIONS = [
  ['classes', 'class-maps'],
  ['void', 'class-maps'],
  ['maps', 'panoptic'],
] as const;

interface Candidate extends Source {
  readonly format: DatasetFormat;
  readonly reader: Reader;
}

export interface FoundDataset extends Candidate {
  readonly splits: readonly Split[];
}

const isLikely = ({ sign }: Source): boolean => sign === 'plain' || sign === 'nested';

/** Works out what a path holds. Where it could be several things, the error says what to pass. */
export async function findDataset(path: string, options: DatasetOptions): Promise<FoundDataset> {
  if (!exists(path)) throw unreadable(path, { code: 'ENOENT' });
  const candidates: Candidate[] = [];
  const formats = options.format ? [options.format] : (Object.keys(READERS) as DatasetFormat[]);
  for (const format of formats) {
    const reader = READERS[format];
    if (candidates.some((earlier) => earlier.reader === reader)) continue;
    if (reader.givesWay && candidates.some((earlier) => isLikely(earlier) && !earlier.reader.givesWay)) continue;
    for (const source of await reader.recognise(path, options)) candidates.push({ ...source, format, reader });
  }
  const likely = candidates
    .filter(isLikely)
    .filter(({ reader }) => !candidates.some((other) => other.reader.refines === reader));
  const best = likely.length > 0 ? await likeliest(likely, options) : await lastResort(path, candidates, options);
  if (best.length > 1) {
    const choices = showSome(best.map((source) => `${source.path} (${source.format})`));
    const reason = `the folder holds several datasets: ${choices}; pass one of them, or set \`format\``;
    throw new MasklineError('AMBIGUOUS_DATASET', reason, { file: path, kind: 'usage' });
  }
  const [chosen] = best;
  if (options.boxFormat && !chosen.reader.takesBoxFormat) {
    throw badOption('dataset', 'boxFormat', `left out, since ${chosen.format} has one form of box`, options.boxFormat);
  }
  for (const [name, format] of OWN_OPTIONS) {
    if (options[name] === undefined || chosen.format === format) continue;
    throw badOption('dataset', name, `left out, or given with \`format: '${format}'\``, options[name]);
  }
  return { ...chosen, splits: await chosen.reader.splits(chosen.path, options) };
}

/** Those that have the split that is asked for go first, and then the plain ones. */
async function likeliest(candidates: readonly Candidate[], options: DatasetOptions): Promise<readonly Candidate[]> {
  const { split } = options;
  const [byName, byOtherWord]: Candidate[][] = [[], []];
  if (split !== undefined && candidates.length > 1) {
    for (const candidate of candidates) {
      const splits = await unlessBad(() => candidate.reader.splits(candidate.path, options));
      const match = splitsNamed(splits ?? [], split).at(0);
      if (match) (match.name === split ? byName : byOtherWord).push(candidate);
    }
  }
  const fitting = [byName, byOtherWord].find(({ length }) => length > 0) ?? candidates;
  const plain = fitting.filter(({ sign }) => sign === 'plain');
  return plain.length > 0 ? plain : fitting;
}

/** Nothing is opened on a weak sign, or as unlabelled, while a file of some known tool may hold its labels. */
async function lastResort(path: string, candidates: Candidate[], { format }: DatasetOptions): Promise<Candidate[]> {
  const labels = await findLabelFile(path);
  if (labels && !labels.kind.format) throw unreadLabels(labels);
  const possible = candidates.filter(({ sign }) => sign === 'possible');
  if (possible.length > 0) return possible;
  if (labels && (candidates.length > 0 || labels.kind.onRequest)) throw unreadLabels(labels);
  if (candidates.length > 0) return candidates;
  const seen = labels ? ` in the usual places, though ${labels.file} is ${labels.kind.name}` : '';
  const reason = isFolder(path)
    ? `found no ${format ? `${format} annotations` : 'annotations of a known format'}${seen}; pass the annotations' own file or folder, ` +
      "or set `format: 'images'` to load images without labels"
    : "cannot tell what this file holds; pass a file of labels, YOLO's data.yaml, or a dataset's folder, and unpack an archive first";
  throw new MasklineError('UNKNOWN_FORMAT', reason, { file: path, kind: 'usage' });
}
