// Looks at the values that maps hold, where nothing states them.
import { MasklineError } from '@maskline/core';
import { dataFault } from '../faults.js';
import { readInTurn } from '../many-files.js';
import { readSegments, type Segment } from '../maps/map-file.js';
import { unpackColor } from '../maps/segments.js';
import type { DatasetOptions } from '../options.js';

export const WHITE = 255;
const PROBES = 16;

/** None for a bad map, which is reported with its image. */
function segmentsIn(file: string): Segment[] {
  try {
    return readSegments(file);
  } catch (error) {
    dataFault(error);
    return [];
  }
}

export const isBlackOrWhite = (level?: number): boolean => level === 0 || level === WHITE;

/** Every level that the maps have, in order. */
export async function scanLevels(files: readonly string[], options: DatasetOptions): Promise<number[]> {
  const levels = new Set<number>();
  let colored: { file: string; color: number } | undefined;
  await readInTurn(options, 'maps, for their classes', files, (file) => {
    const segments = segmentsIn(file);
    const other = segments.find(({ level }) => level === undefined);
    if (other) colored ??= { file, color: other.color! };
    else for (const { level } of segments) levels.add(level!);
  });
  // Among maps of values, one of colours is an error of its image alone. Black and white are in both kinds.
  if (colored && [...levels].every(isBlackOrWhite)) {
    const color = unpackColor(colored.color);
    const reason = `the maps hold colours, such as (${color.join(', ')}); give \`classes\` a label map that names them, with lines such as "road:${color.join()}::"`;
    throw new MasklineError('UNLISTED_VALUE', reason, { file: colored.file });
  }
  return [...levels].sort((a, b) => a - b);
}

/** Whether all maps, most of them, or neither look like those of two classes. Only a few are read, unless all do. */
export async function blackAndWhiteMaps(
  files: readonly string[],
  options: DatasetOptions,
): Promise<'all' | 'most' | undefined> {
  const counts = { black: 0, white: 0, other: 0 };
  const count = (file: string): void => {
    const levels = segmentsIn(file).map(({ level }) => level);
    counts[!levels.every(isBlackOrWhite) ? 'other' : levels.includes(WHITE) ? 'white' : 'black']++;
  };
  const step = Math.ceil(files.length / PROBES);
  files.filter((_, position) => position % step === 0).forEach(count);
  if (counts.other === 0 && step > 1) {
    await readInTurn(options, 'maps, for their classes', files, (file) => (counts.other > 0 ? undefined : count(file)));
  }
  if (counts.white <= counts.other) return undefined;
  return counts.other === 0 ? 'all' : 'most';
}
