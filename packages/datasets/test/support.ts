import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { type Dataset, fillMask, type MasklineError, type Sample } from '@maskline/core';
import { type DatasetOptions, openCoco, openDataset, type OpenDataset } from '@maskline/datasets';
import { runsArea } from '@maskline/masks';
import { encodeImage } from '@maskline/pixels';
import { onTestFinished } from 'vitest';

export type Files = Record<string, string | Uint8Array>;

/** Writes files into a folder that lasts until the test ends. */
export function folderOf(files: Files): string {
  const folder = mkdtempSync(join(tmpdir(), 'maskline-datasets-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function image(width: number, height: number, format: 'png' | 'jpeg' = 'png'): Promise<Uint8Array> {
  const data = Uint8Array.from({ length: width * height * 3 }, (_, i) => (i * i) % 251);
  return encodeImage({ kind: 'raw', width, height, data }, { format });
}

/** A JPEG with an EXIF segment that holds only this orientation. */
export async function turnedJpeg(width: number, height: number, orientation: number): Promise<Uint8Array> {
  const jpeg = await image(width, height, 'jpeg');
  const segment = `ffe10022457869660000 4d4d002a00000008 0001 0112000300000001000${orientation}0000 00000000`;
  return Buffer.concat([jpeg.subarray(0, 2), Buffer.from(segment.replaceAll(' ', ''), 'hex'), jpeg.subarray(2)]);
}

export const SQUARE = [1, 1, 4, 1, 4, 4, 1, 4];
export const PNG = await image(8, 8);

type Entry = Record<string, unknown>;

/** An instances file. Entries are laid over an 8x8 image and an annotation of it; `"=text"` is written as bare text. */
export function cocoText(annotations: Entry[], images: Entry[] = [{}], categories: Entry[] = [{ id: 1, name: 'cat' }]) {
  return JSON.stringify({
    images: images.map((entry, i) => ({ id: i + 1, file_name: 'a.png', width: 8, height: 8, ...entry })),
    annotations: annotations.map((entry, i) => ({
      id: i + 1,
      image_id: 1,
      category_id: 1,
      bbox: [1, 1, 3, 3],
      ...entry,
    })),
    categories,
  }).replace(/"=([^"]*)"/g, '$1');
}

export function openText(text: string | Uint8Array, options?: DatasetOptions, files: Files = {}): Promise<OpenDataset> {
  return openCoco(join(folderOf({ 'instances.json': text, 'a.png': PNG, ...files }), 'instances.json'), options);
}

export const codesOf = ({ findings = [] }: Pick<Dataset, 'findings'>) =>
  findings.map(({ severity, code, count }) => `${severity} ${code} ${count}`);

export const areasOf = (sample: Sample) => sample.instances.map(({ mask }) => mask && runsArea(fillMask(mask, sample)));
export const boxesOf = (sample: Sample) => sample.instances.map(({ box }) => box);
export const labelsOf = (sample: Sample) => sample.instances.map(({ label }) => label);
export const samplesOf = (dataset: OpenDataset) => Array.from({ length: dataset.length }, (_, i) => dataset.get(i));

export async function errorOf(work: () => unknown): Promise<MasklineError> {
  try {
    await work();
  } catch (error) {
    return error as MasklineError;
  }
  throw new Error('expected an error');
}

export const LINE = '0 0.5 0.5 0.5 0.5\n';

/** Opens a path among files that are written for it. */
export const openFiles = (files: Files, options?: DatasetOptions, path = '.') =>
  openDataset(join(folderOf(files), path), options);

export const idsOf = (dataset: OpenDataset) =>
  Array.from({ length: dataset.length }, (_, i) => dataset.summary(i).imageId);
export const namesOf = ({ categories }: OpenDataset) => categories.map(({ name }) => name);

export const vocBox = (...sides: number[]) =>
  `<bndbox>${['xmin', 'ymin', 'xmax', 'ymax'].map((key, i) => `<${key}>${sides[i]}</${key}>`).join('')}</bndbox>`;

/** A VOC file for an 8x8 image. An object is a name, or a name and what stands in place of its box. */
export function vocText(objects: (string | [string, string])[], fileName = 'a.png') {
  const elements = objects
    .map((object) => (typeof object === 'string' ? [object, vocBox(2, 2, 4, 4)] : object))
    .map(([name, geometry]) => `<object><name>${name}</name>${geometry}</object>`);
  const size = '<size><width>8</width><height>8</height></size>';
  return `<annotation><filename>${fileName}</filename>${size}${elements.join('')}</annotation>`;
}
