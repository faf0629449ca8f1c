// Reads an image's map when its sample is asked for, on any thread.
import { type Category, type Id, type InstanceInput, isMasklineError, MasklineError } from '@maskline/core';
import { createRuns, type Runs, runsBox, union } from '@maskline/masks';
import { imagePath } from '../files.js';
import { showSome } from '../findings.js';
import { HeapReader } from '../store/heap.js';
import type { ImageRecord } from '../store/records.js';
import { readSegments, type Segment } from './map-file.js';
import { packColor, unpackColor } from './segments.js';

export interface MapRecord {
  /** From the maps' folder, with forward slashes. */
  readonly name: string;
  /** In a panoptic map: the ids of all its segments, those of categories that are left out included. */
  readonly ids?: readonly number[];
}

/** Stands in a key for the pixels that are not labelled. */
export const VOID = -1;

/** The category's id for each grey level or index, and for each packed colour. */
export interface ClassKey {
  readonly levels: ReadonlyMap<number, number>;
  readonly colors: ReadonlyMap<number, number>;
}

export interface MapIndex {
  readonly folder: string;
  readonly records: readonly SharedArrayBuffer[];
  /** By image. */
  readonly addresses: Float64Array;
  readonly classes?: {
    readonly key: ClassKey;
    /** By category id. One that is left out has none. */
    readonly labels: ReadonlyMap<Id, number>;
    /** For each image a bit for each label, and a last one that says that its map has been read. */
    readonly seen: Uint8Array;
  };
}

/** A listed colour goes first, since tools that shrink PNGs make palettes in any order. */
function classOf({ level, color }: Segment, { levels, colors }: ClassKey): number | undefined {
  if (color !== undefined && colors.has(color)) return colors.get(color);
  if (level === undefined) return undefined;
  const id = levels.get(level);
  if (color === undefined)
    return id === undefined || id === VOID ? (colors.get(packColor(level, level, level)) ?? id) : id;
  return colors.size === 0 || id === VOID ? id : undefined;
}

export class MapReader {
  private readonly records: HeapReader;

  constructor(
    private readonly index: MapIndex,
    private readonly categories: readonly Category[],
  ) {
    this.records = new HeapReader(index.records);
  }

  /** An image's segments, and last its void. `listed` are its annotations, which a panoptic map gives their masks. */
  instances(position: number, image: ImageRecord, listed: readonly InstanceInput[]): InstanceInput[] {
    const { index, categories } = this;
    const { name, ids = [] } = this.records.seek(index.addresses[position]).json<MapRecord>();
    const file = imagePath(index.folder, name);
    const segments = readSegments(file, image);
    const { instances, unlabelled } = index.classes
      ? this.classSegments(segments, file, position)
      : panopticSegments(segments, file, ids, listed, image);
    if (!unlabelled || categories.length === 0) return instances;
    const marks = { id: 'void', label: 0, categoryId: categories[0].id, crowd: true, stuff: true };
    return [...instances, { ...marks, ...masked(unlabelled) }];
  }

  /** The labels in a class map. It is decoded the first time that any thread asks. A bad one has none. */
  labels(position: number, image: ImageRecord): number[] {
    const { length } = this.categories;
    const bits = this.seenBits(position);
    const has = (bit: number): boolean => ((Atomics.load(bits, bit >> 3) >> (bit & 7)) & 1) === 1;
    try {
      if (!has(length)) this.instances(position, image, []);
    } catch (error) {
      if (!isMasklineError(error) || error.kind !== 'data') throw error;
    }
    return [...this.categories.keys()].filter(has);
  }

  private seenBits(position: number): Uint8Array {
    const bytes = Math.ceil((this.categories.length + 1) / 8);
    return this.index.classes!.seen.subarray(position * bytes, (position + 1) * bytes);
  }

  /** One instance for each label, in their order. */
  private classSegments(segments: readonly Segment[], file: string, position: number): Found {
    const { categories } = this;
    const { key, labels } = this.index.classes!;
    const unlisted = segments.filter((segment) => classOf(segment, key) === undefined);
    if (unlisted.length > 0) throw unlistedValues(unlisted, key, file);
    const masks = new Map<number, Runs>();
    for (const segment of segments) {
      const id = classOf(segment, key)!;
      const label = id === VOID ? VOID : labels.get(id);
      if (label !== undefined) addTo(masks, label, segment.runs);
    }
    const present = [...masks.keys()].filter((label) => label !== VOID).sort((a, b) => a - b);
    const bits = this.seenBits(position);
    for (const bit of [...present, categories.length]) Atomics.or(bits, bit >> 3, 1 << (bit & 7));
    const instances = present.map((label) => {
      const { id } = categories[label];
      return { id, label, categoryId: id, stuff: true, ...masked(masks.get(label)!) };
    });
    return { instances, unlabelled: masks.get(VOID) };
  }
}

interface Found {
  readonly instances: InstanceInput[];
  readonly unlabelled?: Runs;
}

const masked = (shape: Runs): Pick<InstanceInput, 'shape' | 'box'> => ({ shape, box: runsBox(shape) ?? [0, 0, 0, 0] });

function addTo(masks: Map<unknown, Runs>, key: number, runs: Runs): void {
  const earlier = masks.get(key);
  masks.set(key, earlier ? union(earlier, runs) : runs);
}

function panopticSegments(
  segments: readonly Segment[],
  file: string,
  ids: readonly number[],
  listed: readonly InstanceInput[],
  image: ImageRecord,
): Found {
  const known = new Set([0, ...ids]);
  const masks = new Map<unknown, Runs>();
  for (const { color, level, runs } of segments) addTo(masks, color ?? level!, runs);
  const actual = ([...masks.keys()] as number[]).filter((id) => !known.has(id)).sort((a, b) => a - b);
  if (actual.length > 0) {
    const reason = `the map has ids that its segments_info lacks: ${showSome(actual.map(String))}`;
    throw new MasklineError('UNLISTED_VALUE', reason, { file, actual: actual[0] });
  }
  const instances = listed.map((each) => ({ ...each, ...masked(masks.get(each.id) ?? createRuns([], image)) }));
  return { instances, unlabelled: masks.get(0) };
}

function unlistedValues(segments: readonly Segment[], { colors }: ClassKey, file: string): MasklineError {
  const isColor = ({ level, color }: Segment): boolean =>
    level === undefined || (colors.size > 0 && color !== undefined);
  const sorted = segments.toSorted((a, b) => (a.level ?? a.color!) - (b.level ?? b.color!));
  const values = sorted.map((each) => (isColor(each) ? `(${unpackColor(each.color!).join(', ')})` : `${each.level}`));
  const [first] = sorted;
  const wayOut = !isColor(first)
    ? `add it to \`classes\`, or pass \`void: ${first.level}\` if it marks what is not labelled`
    : 'give `classes` a label map that names each colour';
  const what = `${isColor(first) ? 'colour' : 'value'}${values.length > 1 ? 's' : ''}`;
  const hint = values.length > 3 ? '. So many may come of resizing with interpolation, or of JPEG' : '';
  const reason = `the map has the ${what} ${showSome(values)}, which no class has; ${wayOut}${hint}`;
  const actual = isColor(first) ? unpackColor(first.color!) : first.level;
  return new MasklineError('UNLISTED_VALUE', reason, { file, actual });
}
