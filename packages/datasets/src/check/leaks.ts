import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import type { ImageSummary } from '@maskline/core';
import { reading, unlessBad } from '../faults.js';
import { groupBy } from '../file-names.js';
import { statOf } from '../files.js';
import type { FindingLog } from '../findings.js';
import { mustBeApart } from '../readers/split-names.js';

interface Member {
  readonly split: string;
  readonly file: string;
}

/** Reports each image whose bytes are in an earlier split too. Only files of the same length and size are read. */
export async function findLeaks(
  splits: readonly { readonly split: string; readonly files: readonly ImageSummary[] }[],
  findings: FindingLog,
): Promise<void> {
  const all = splits.flatMap(({ split, files }) =>
    files.flatMap(({ file, width, height }) => {
      const stats = statOf(file);
      return stats?.isFile() && stats.size > 0 ? [{ split, file, key: `${stats.size} ${width * height}` }] : [];
    }),
  );
  for (const alike of groupBy(all, ({ key }) => key).values()) {
    const names = [...new Set(alike.map(({ split }) => split))];
    if (!names.some((name) => names.some((other) => mustBeApart(name, other)))) continue;
    const digests = new Map<string, string | undefined>();
    const files = new Set(alike.map(({ file }) => file));
    for (const file of files) digests.set(file, files.size > 1 ? await unlessBad(() => digestOf(file)) : undefined);
    for (const same of groupBy(alike, ({ file }) => digests.get(file) ?? file).values()) reportCopies(same, findings);
  }
}

function reportCopies(same: readonly Member[], findings: FindingLog): void {
  const firsts = new Map<string, Member>();
  for (const member of same) {
    const { split, file } = member;
    const earlier = [...firsts.values()].find((other) => mustBeApart(other.split, split));
    if (!firsts.has(split)) firsts.set(split, member);
    if (!earlier) continue;
    const where = earlier.file === file ? '' : `, as ${earlier.file}`;
    findings.warn('IMAGE_IN_TWO_SPLITS', `an image of ${split} is in ${earlier.split} too${where}`, { file });
  }
}

export function digestOf(file: string): Promise<string> {
  return reading(file, async () => {
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer);
    return hash.digest('hex');
  });
}
