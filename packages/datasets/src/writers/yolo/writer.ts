import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Category, type Dataset, type Instance, MasklineError, type Sample, type Tally } from '@maskline/core';
import { writing } from '@maskline/core/engine';
import { badOption, count, warn } from '@maskline/core/plugin';
import { roleOf } from '../../readers/split-names.js';
import { MAX_LABELS_SIZE } from '../../text-files.js';
import { YOLO_LAYOUT } from '../folder/layouts.js';
import type { Part, View, Writer, Written } from '../format.js';
import { extensionOf, type ImageFile } from '../images.js';
import { stemFor, uniqueStems } from '../names.js';
import { originOf } from '../open.js';
import { type Settings, STAGE } from '../options.js';
import type { Survey } from '../survey.js';
import { dataYaml } from './data-yaml.js';
import { showNumber } from './fractions.js';
import { LINES, type Task } from './lines.js';
import { type Loss, LOSSES, SHORTEST_SIDE } from './losses.js';

/** Ultralytics passes over files with any other. */
const KNOWN_EXTENSION = /^\.(avif|bmp|jpe?g|mpo|png|tiff?|webp)$/i;

const splitOf = ({ name }: Part): string => name ?? 'train';
const hasKeys = ({ fields = {} }: Sample | Instance): boolean => Object.keys(fields).length > 0;

/** The task that keeps most of the labels. */
function taskFor({ counts: { objects, masks, keypoints, corners, masksAlone } }: Survey): Task {
  if (2 * keypoints > objects || keypoints > masks) return 'pose';
  if (corners > 0 && masksAlone === 0) return 'obb';
  return masks > 0 ? 'segment' : 'detect';
}

/** Ultralytics' layout: `images/SPLIT`, `labels/SPLIT` and `data.yaml`. */
export class YoloWriter implements Writer {
  readonly layout = YOLO_LAYOUT;
  readonly task: Task;
  private readonly categories: readonly Category[];
  /** Labels go by the stem, or else by the whole name; and `classes.txt` is read as a list of names. */
  private readonly uniqueStem = uniqueStems((stem, extension) => [stem, stem + extension], ['classes']);

  constructor(
    datasets: readonly Dataset[],
    private readonly survey: Survey,
    { task = taskFor(survey) }: Settings,
    private readonly tally: Tally,
  ) {
    this.task = task;
    this.categories = datasets[0].categories;
    const refuse = (reason: string): MasklineError =>
      new MasklineError('BAD_OPTION', reason, { stage: STAGE, kind: 'usage' });
    if (this.categories.length === 0) throw refuse('YOLO needs a class, and the dataset has none');
    if (new Set(datasets.map(({ categories }) => JSON.stringify(categories.map(({ name }) => name)))).size > 1) {
      throw refuse('YOLO has one list of classes, but those of the splits differ; give `pinCategories`');
    }
    if (task === 'pose' && survey.keypointCount === 0) {
      throw badOption(STAGE, '`task`', 'detect, segment or obb, since the dataset has no keypoints', task);
    }
  }

  takes = ({ format }: ImageFile): boolean => format !== 'gif';

  reasonToDrop({ crowd, stuff }: Instance): string | undefined {
    if (crowd) return 'crowd';
    return stuff && this.task !== 'segment' ? 'stuff' : undefined;
  }

  async writePart(folder: string, part: Part, views: AsyncIterable<View>): Promise<Written> {
    const [imagesFolder, labelsFolder] = ['images', 'labels'].map((kind) => join(folder, kind, splitOf(part)));
    for (const each of [imagesFolder, labelsFolder]) await writing(each, () => mkdir(each, { recursive: true }));
    const written = { images: 0, annotations: 0 };
    for await (const { sample, image } of views) {
      const extension = KNOWN_EXTENSION.test(image.extension) ? image.extension : extensionOf(image.format);
      // Readers pass over hidden files.
      const stem = this.uniqueStem(stemFor(sample).replace(/^\./, '_'), extension);
      const lines = this.linesOf(sample);
      const text = lines.join('');
      if (text.length > MAX_LABELS_SIZE * 2 ** 20) this.lose('LABELS_TOO_LARGE');
      const [imageFile, labelFile] = [join(imagesFolder, stem + extension), join(labelsFolder, `${stem}.txt`)];
      await writing(imageFile, () => writeFile(imageFile, image.content));
      await writing(labelFile, () => writeFile(labelFile, text));
      written.images++;
      written.annotations += lines.length;
    }
    return written;
  }

  async finish(folder: string, parts: readonly Part[]): Promise<void> {
    const { task, categories, survey } = this;
    const splits = parts.map(splitOf);
    if (!['train', 'val'].every((role) => splits.some((name) => roleOf(name) === role))) this.lose('NO_TRAIN_AND_VAL');
    const mirror = survey.mirrors.length === 1 ? survey.mirrors[0] : undefined;
    if (task === 'pose' && !mirror) this.lose('PAIRS_NOT_WRITTEN');
    const entries = originOf(parts[0].source)?.unread?.categories;
    for (const { id, skeleton = [] } of categories) {
      const keys = Object.keys(entries?.get(String(id)) ?? {});
      const hasOthers = keys.some((key) => !['id', 'name', 'keypoints', 'skeleton'].includes(key));
      if (hasOthers || skeleton.length > 0) this.lose('CATEGORY_KEYS_NOT_WRITTEN');
    }
    const file = join(folder, this.layout.index);
    const text = dataYaml({ task, splits, categories, keypointCount: survey.keypointCount, mirror });
    await writing(file, () => writeFile(file, text));
  }

  private readonly lose = (loss: Loss): void => warn(this.tally, loss, LOSSES[loss]);

  private linesOf(sample: Sample): string[] {
    const { task, tally, lose } = this;
    if (Math.min(sample.width, sample.height) < SHORTEST_SIDE) lose('IMAGE_TOO_SMALL');
    if (hasKeys(sample)) lose('KEYS_NOT_WRITTEN');
    const counting = { ...sample, keypointCount: this.survey.keypointCount, context: { ...sample.context, tally } };
    const lines = sample.instances.map((instance) => {
      const { label, mask, corners, keypoints, stuff } = instance;
      if (mask && !corners && task !== 'segment') lose('MASKS_NOT_WRITTEN');
      if (corners && task !== 'obb' && task !== 'segment') lose('CORNERS_NOT_WRITTEN');
      if (keypoints?.some((value) => value !== 0) && task !== 'pose') lose('KEYPOINTS_NOT_WRITTEN');
      if (stuff) lose('STUFF_AS_OBJECT');
      if (hasKeys(instance)) lose('KEYS_NOT_WRITTEN');
      return `${label} ${LINES[task](instance, counting, lose).map(showNumber).join(' ')}\n`;
    });
    // Readers take a repeated line for a slip, and leave it out.
    const distinct = [...new Set(lines)];
    count(tally.droppedInstances, 'repeated', lines.length - distinct.length);
    return distinct;
  }
}
