import { createWriteStream } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type Instance, type Sample, stringifyJson, type Tally } from '@maskline/core';
import { writing } from '@maskline/core/engine';
import { warn } from '@maskline/core/plugin';
import { COCO_LAYOUT, COCO_SPLITS_LAYOUT, type Layout } from '../folder/layouts.js';
import type { Part, View, Writer, Written } from '../format.js';
import { stemFor, uniqueStems } from '../names.js';
import { type Origin, originOf } from '../open.js';
import type { Settings } from '../options.js';
import type { Survey } from '../survey.js';
import { annotationEntries, headOf, imageEntry } from './entries.js';
import { MAX_KEYS } from './unread-keys.js';

const NO_CORNERS = 'COCO has no oriented boxes, so the upright box is written, with the outline if that is its mask';
const NO_STUFF = 'a COCO instances file marks stuff only by isthing, so a region will read as one object of its class';
const ONLY_NAMED_KEYS = 'an augmented export keeps only the other keys that `fields` and `imageFields` name';

const element = (json: string, index: number): string => `${index > 0 ? ',' : ''}\n${json}`;

/** pycocotools opens the file in the machine's own encoding, which on Windows is not UTF-8. */
async function* asAscii(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  for await (const json of pieces) {
    yield json.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  }
}

/** Writes images and annotations as they come. Only each image's entry is kept until the end of its split. */
export class CocoWriter implements Writer {
  readonly layout: Layout;
  /** Names and new ids run on through the splits, so that none means two things. */
  private readonly uniqueStem = uniqueStems((stem, extension) => [stem + extension]);
  private images = 0;
  private annotations = 0;

  constructor(
    hasSplits: boolean,
    private readonly survey: Survey,
    private readonly settings: Settings,
    private readonly tally: Tally,
  ) {
    this.layout = hasSplits ? COCO_SPLITS_LAYOUT : COCO_LAYOUT;
  }

  takes = (): boolean => true;
  reasonToDrop = (): undefined => undefined;

  async writePart(folder: string, part: Part, views: AsyncIterable<View>): Promise<Written> {
    const file = join(folder, this.layout.index, part.name === undefined ? '' : `instances_${part.name}.json`);
    const imagesFolder = join(folder, 'images', part.name ?? '');
    const { images, annotations } = this;
    await writing(file, async () => {
      for (const each of [dirname(file), imagesFolder]) await mkdir(each, { recursive: true });
      await pipeline(this.text(part, views, imagesFolder), asAscii, createWriteStream(file));
    });
    return { images: this.images - images, annotations: this.annotations - annotations };
  }

  private async *text({ source }: Part, views: AsyncIterable<View>, imagesFolder: string): AsyncGenerator<string> {
    const { survey, settings, tally } = this;
    const plain = settings.pipeline ? settings.pipeline.plain === true : true;
    const keepsImageIds = plain && survey.soundImageIds;
    const { unread, named } = originOf(source) ?? {};
    if (unread?.tooMany && !tally.warnings.KEYS_NOT_WRITTEN) {
      warn(tally, 'KEYS_NOT_WRITTEN', `only the first ${MAX_KEYS} names of keys are kept`, unread.tooMany);
    }
    yield `${stringifyJson(headOf(source.categories, plain, unread)).slice(0, -1)},\n"annotations":[`;
    const entries: string[] = [];
    let written = 0;
    for await (const view of views) {
      const { image } = view;
      const sample = plain || !named ? view.sample : this.withNamedFields(view.sample, named);
      for (const { corners, stuff } of sample.instances) {
        if (corners) warn(tally, 'CORNERS_NOT_WRITTEN', NO_CORNERS);
        if (stuff) warn(tally, 'STUFF_AS_OBJECT', NO_STUFF);
      }
      const name = this.uniqueStem(stemFor(sample), image.extension) + image.extension;
      const file = join(imagesFolder, name);
      await writing(file, () => writeFile(file, image.content));
      this.images++;
      const imageId = keepsImageIds ? sample.source.imageId : this.images;
      entries.push(stringifyJson(imageEntry(sample, imageId, name, keepsImageIds)));
      const firstId = plain && survey.soundAnnotationIds ? undefined : this.annotations + 1;
      const own = annotationEntries(sample, { imageId, firstId, form: settings.segmentation, plain });
      this.annotations += own.length;
      yield own.map((annotation) => element(stringifyJson(annotation), written++)).join('');
    }
    yield '\n],\n"images":[';
    for (const [index, entry] of entries.entries()) yield element(entry, index);
    yield '\n]}\n';
  }

  /** A key that Maskline does not know may hold a place or a licence, which a transform or a mix makes untrue. */
  private withNamedFields(sample: Sample, named: Origin['named']): Sample {
    const narrowed = <Owner extends Sample | Instance>(owner: Owner, names: readonly string[] = []): Owner => {
      const entries = Object.entries(owner.fields ?? {});
      const kept = entries.filter(([key]) => names.includes(key));
      if (kept.length < entries.length) warn(this.tally, 'KEYS_NOT_WRITTEN', ONLY_NAMED_KEYS);
      return { ...owner, fields: Object.fromEntries(kept) };
    };
    const instances = sample.instances.map((instance) => narrowed(instance, named.fields));
    return { ...narrowed(sample, named.imageFields), instances };
  }
}
