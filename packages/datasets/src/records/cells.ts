// A record is one image's row of a table. Each of its columns has one value an instance.
import { MasklineError } from '@maskline/core';
import { closest } from '@maskline/core/plugin';
import { type FindingLog, show, showSome } from '../findings.js';

export type Cells = Readonly<Record<string, unknown>>;

const LABEL_KEYS = ['boxes', 'labels', 'masks', 'keypoints', 'crowd'];
const COLUMNS = [...LABEL_KEYS, 'annotation_ids'];
const KEYS = ['image', 'image_id', 'width', 'height', ...COLUMNS];

/** What other libraries call them. */
const OTHER_NAMES: Record<string, RegExp> = {
  boxes: /^(b|bounding_?)?box(es)?$/i,
  labels: /^(class|classes|category|categories)(_(id|label|name)s?)?$/i,
  masks: /^(segmentation|segment|polygon|rle)s?$/i,
  crowd: /^is_?crowd$/i,
};

/** Tables have NaN where a cell is empty. */
export const isMissing = (value: unknown): boolean => value === undefined || value === null || Number.isNaN(value);

export const badRecord = (reason: string): MasklineError => new MasklineError('BAD_RECORD', reason);

/** The record's instances, each with its value of every column and field. */
export function instancesOf(record: Cells, fields: readonly string[] = []): Cells[] {
  const columns = [...new Set([...COLUMNS, ...fields])].flatMap((key): [string, unknown[]][] => {
    const cell = Object.hasOwn(record, key) ? record[key] : undefined;
    if (isMissing(cell)) return [];
    if (Array.isArray(cell)) return [[key, cell]];
    throw badRecord(`${key} must be a list with one value for each instance, but is ${show(cell)}`);
  });
  if (Array.isArray(record.boxes) && record.boxes.some((box) => Number.isFinite(box))) {
    throw badRecord(`boxes must be a list of boxes, as in [[4, 4, 20, 16]], but is ${show(record.boxes)}`);
  }
  const count = columns.at(0)?.[1].length ?? 0;
  if (columns.some(([, values]) => values.length !== count)) {
    const lengths = columns.map(([key, values]) => `${key} has ${values.length}`).join(', ');
    throw badRecord(`each list must have one value for each instance, but ${lengths}`);
  }
  return Array.from({ length: count }, (_, at) => Object.fromEntries(columns.map(([key, all]) => [key, all[at]])));
}

/** Notices the keys that nothing reads. */
export class UnreadKeys {
  private readonly known: ReadonlySet<string>;
  /** Each with the key that it may be meant for. */
  private readonly unread = new Map<string, string | undefined>();
  private firstRecord?: number;

  constructor(named: readonly string[]) {
    this.known = new Set([...KEYS, ...named]);
  }

  /** Throws for a key that seems to hold labels, since going on would train without them. */
  check(record: Cells, index: number): void {
    for (const key of Object.keys(record)) {
      if (this.known.has(key)) continue;
      this.firstRecord ??= index;
      if (!this.unread.has(key)) {
        const synonym = Object.keys(OTHER_NAMES).find((name) => OTHER_NAMES[name].test(key));
        // The first letter keeps "task" from being taken for "masks".
        const alike = LABEL_KEYS.filter((name) => name[0] === key.trim()[0]?.toLowerCase());
        this.unread.set(key, synonym ?? closest(key, alike));
      }
      const meant = this.unread.get(key);
      if (meant === undefined || meant in record) continue;
      const wayOut = 'if not, leave it out, or name it in `fields` or `imageFields`';
      throw badRecord(`the key ${show(key)} is not read; did you mean ${show(meant)}? ${wayOut}`);
    }
  }

  report(findings: FindingLog): void {
    if (this.unread.size === 0) return;
    const message = `nothing reads ${showSome([...this.unread.keys()].map(show))}; a record's keys are ${KEYS.join(', ')}`;
    findings.warn('UNREAD_KEY', message, { file: `record ${this.firstRecord}` }, this.unread.size);
  }
}
