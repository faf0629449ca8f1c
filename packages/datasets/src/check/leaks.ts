import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import type { ImageSummary } from '@maskline/core';
import { reading, unlessBad } from '../faults.js';
import { groupBy } from '../file-names.js';
import { statOf } from '../files.js';
import type { FindingLog } from '../findings.js';
import { readEmbeddedImage } from '../labelme/embedded-image.js';
import { mustBeApart } from '../readers/split-names.js';

export interface ImageFile extends ImageSummary {
  /** Set if `file` is a LabelMe file, which holds the image. */
  readonly embedded?: boolean;
}

interface Member {
  readonly split: string;
  readonly file: string;
}

/** Reports each image whose bytes are in an earlier split too. Only files of the same length and size are read. */
export async function findLeaks(
  splits: readonly { readonly split: string; readonly files: readonly ImageFile[] }[],
  findings: FindingLog,
): Promise<void> {
  const all: (Member & { key: string })[] = [];
  const digests = new Map<string, string | undefined>();
  for (const { split, files } of splits) {
    for (const { file, width, height, embedded } of files) {
      const bytes = embedded ? await unlessBad(() => readEmbeddedImage(file)) : undefined;
      if (bytes) digests.set(file, createHash('sha256').update(bytes).digest('hex'));
      const stats = statOf(file);
      const length = bytes?.length ?? (stats?.isFile() ? stats.size : 0);
      if (length > 0) all.push({ split, file, key: `${length} ${width * height}` });
    }
  }
  for (const alike of groupBy(all, ({ key }) => key).values()) {
    const names = [...new Set(alike.map(({ split }) => split))];
    if (!names.some((name) => names.some((other) => mustBeApart(name, other)))) continue;
    const files = new Set(alike.map(({ file }) => file));
    for (const file of files) {
      if (files.size > 1 && !digests.has(file)) digests.set(file, await unlessBad(() => digestOf(file)));
    }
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
