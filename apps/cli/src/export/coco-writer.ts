import { createWriteStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type Category, type Id, type Sample, stringifyJson } from '@maskline/core';
import { type CocoAnnotation, type SegmentationForm, toCocoAnnotations, writeSegmentation } from '@maskline/rle-io';
import { writing } from '@maskline/loader/engine';
import type { CocoPaths } from '../coco-paths.js';
import { uniqueNames } from './images.js';
import type { View } from './views.js';

const FORMAT_VERSION = 1;

export interface CocoStyle {
  readonly categories: readonly Category[];
  /** Whether the samples are the dataset's own, each once. They then keep their polygons. */
  readonly plain: boolean;
  readonly keepImageIds: boolean;
  readonly keepAnnotationIds: boolean;
  readonly segmentation?: SegmentationForm;
}

export interface Written {
  readonly images: number;
  readonly annotations: number;
}

/** Writes images and annotations as they come. Only each image's short entry is kept until the end. */
export async function writeCoco(views: AsyncIterable<View>, paths: CocoPaths, style: CocoStyle): Promise<Written> {
  const nameFor = uniqueNames();
  const entries: string[] = [];
  let annotations = 0;

  async function* text(): AsyncGenerator<string> {
    const info = { description: 'Exported by Maskline', maskline_export_version: FORMAT_VERSION };
    const categories = stringifyJson(style.categories.map(toCocoCategory));
    yield `{"info":${stringifyJson(info)},"licenses":[],\n"categories":${categories},\n"annotations":[`;
    for await (const { sample, image } of views) {
      const { source, width, height } = sample;
      const name = nameFor(parse(source.file).name, image.extension);
      const file = join(paths.images, name);
      await writing(file, () => writeFile(file, image.content));
      const id = style.keepImageIds ? source.imageId : entries.length + 1;
      const origin = style.keepImageIds ? undefined : source.imageId;
      entries.push(stringifyJson({ id, file_name: name, width, height, source_image_id: origin }));
      const own = annotationsOf(sample, id, annotations + 1, style);
      yield own.map((annotation) => element(stringifyJson(annotation), annotations++)).join('');
    }
    yield '\n],\n"images":[';
    for (const [index, entry] of entries.entries()) yield element(entry, index);
    yield '\n]}\n';
  }

  await writing(paths.annotations, () =>
    pipeline(
      text,
      async function* (pieces) {
        for await (const piece of pieces) yield asAscii(piece);
      },
      createWriteStream(paths.annotations),
    ),
  );
  return { images: entries.length, annotations };
}

const element = (json: string, index: number): string => `${index > 0 ? ',' : ''}\n${json}`;

/** pycocotools opens the file in the machine's own encoding, which on Windows is not UTF-8. */
const asAscii = (json: string): string =>
  json.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

function toCocoCategory({ id, name, keypoints, skeleton }: Category): object {
  return { id, name, keypoints, skeleton: skeleton?.map((pair) => pair.map((point) => point + 1)) };
}

function annotationsOf(sample: Sample, imageId: Id, nextId: number, style: CocoStyle): CocoAnnotation[] {
  const firstId = style.keepAnnotationIds ? undefined : nextId;
  const annotations = toCocoAnnotations(sample, { imageId, firstId, form: style.segmentation });
  if (!style.plain || style.segmentation) return annotations;
  return annotations.map((annotation, index) => {
    const shape = sample.instances[index].mask?.shape;
    if (!shape || 'counts' in shape) return annotation;
    return { ...annotation, segmentation: writeSegmentation(shape, sample, 'polygons') };
  });
}
