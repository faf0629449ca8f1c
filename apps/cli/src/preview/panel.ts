import { collate } from '@maskline/collate';
import { applyTransform, type BatchData, createSample } from '@maskline/core';
import type { RawPicture, Sample, Size } from '@maskline/core';
import { withoutVoid } from '@maskline/core/plugin';
import { denormalize } from '@maskline/normalize';
import { render } from '@maskline/pixels';
import { resize } from '@maskline/resize-chunked';
import { firstValueFrom, of } from 'rxjs';
import { counted } from '../output/terminal.js';
import { figuresOf } from './figures.js';
import { drawMarks, type Style } from './marks.js';

/** What a sheet asks of a collator, whatever the pipeline's own format: masks at full size, and cheaply. */
export const PANEL_FORMAT = { masks: 'rle', maskStride: 1, boxes: 'xyxy', labels: 'index', classMap: false } as const;

/** One image, and its labels as SVG in its own coordinates. */
export interface Panel {
  readonly picture: RawPicture;
  readonly marks: string;
  readonly caption: string;
}

function fitted({ width, height }: Size, side: number): Size {
  const scale = side / Math.max(width, height);
  return { width: Math.max(Math.round(width * scale), 1), height: Math.max(Math.round(height * scale), 1) };
}

const describe = ({ width, height }: Size, instances: number): string =>
  `${width}x${height}, ${counted(instances, 'instance')}`;

export async function batchPanel(batch: BatchData, image: number, style: Style): Promise<Panel> {
  const full = denormalize(batch, image);
  const [resized] = await applyTransform(
    resize({ size: fitted(full, style.panelSize) }),
    createSample({ picture: full }),
  );
  const picture = await render(resized);
  const scale = [picture.width / full.width, picture.height / full.height] as const;
  const frame = { width: picture.width, height: picture.height, scale, maskStride: batch.format.maskStride };
  const hasRegions = batch.stuff !== undefined || batch.classMap !== undefined;
  const marks = drawMarks(figuresOf(batch, image, style.categories), frame, style, hasRegions);
  const instances = batch.offsets.data[image + 1] - batch.offsets.data[image];
  return { picture, marks, caption: describe(full, instances) };
}

export async function sourcePanel(source: Sample, style: Style, rotatedBoxes: boolean): Promise<Panel> {
  const sample = withoutVoid(source);
  // The categories tell the collator of stuff, even where this image has none.
  const dataset = { categories: style.categories, classCounts: () => ({ instances: [], images: [] }) };
  const side = Math.min(style.panelSize, Math.max(sample.width, sample.height));
  // Shrunk first, so that a very large image never exists at full size in a batch.
  const batches = of({ ...sample, context: { ...sample.context, dataset } }).pipe(
    resize({ size: fitted(sample, side) }),
    collate({ batchSize: 1, ...PANEL_FORMAT, rotatedBoxes }),
  );
  const masks = sample.instances.some(({ mask }) => mask);
  const panel = await batchPanel(await firstValueFrom(batches), 0, { ...style, masks });
  return { ...panel, caption: describe(sample, sample.instances.length) };
}
