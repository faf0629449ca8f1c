import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { decode, readPicture } from '@maskline/pixels';
import sharp from 'sharp';
import { onTestFinished } from 'vitest';

type Pixels = { width: number; height: number; data: Uint8Array | Uint16Array };

export const fixture = (name: string) => fileURLToPath(new URL(`fixtures/decode/${name}`, import.meta.url));

/** What Pillow reads from each fixture. */
export const pillow = JSON.parse(readFileSync(fixture('expected.json'), 'utf8'));

export const summarize = ({ width, height, data }: Pixels) => ({
  width,
  height,
  sha256: createHash('sha256').update(data).digest('hex'),
});

export const decodeFile = async (file: string | Uint8Array, options = {}, decodeOptions = {}) =>
  decode(await readPicture(file, options), decodeOptions);

/** libjpeg's pixels, as stored. */
export async function decodeWithLibjpeg(bytes: Uint8Array): Promise<Pixels> {
  const image = sharp(bytes, { ignoreIcc: true, failOn: 'error' });
  const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'maskline-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}
