import { type Dataset, type Id, type Instance, type Sample } from '@maskline/core';
import { isVoid } from '@maskline/core/plugin';
import { unlessBad } from '../faults.js';
import { Column, RepeatFinder } from '../store/columns.js';

/** What must be known of a dataset before its first image is written. Bad images do not count. */
export interface Survey {
  /** Instances that are not crowds: all, and those with each kind of label. */
  readonly counts: Readonly<Record<'objects' | 'masks' | 'keypoints' | 'corners' | 'masksAlone', number>>;
  readonly keypointCount: number;
  /** Each different list of the keypoints' mirror images. `undefined` stands for unknown pairs. */
  readonly mirrors: readonly Instance['keypointMirror'][];
  /** Whether pycocotools can use the ids: it takes an image id that is text for a list, and keeps one of a repeat. */
  readonly soundImageIds: boolean;
  readonly soundAnnotationIds: boolean;
}

export async function survey(datasets: readonly Dataset[], signal?: AbortSignal): Promise<Survey> {
  const counts = { objects: 0, masks: 0, keypoints: 0, corners: 0, masksAlone: 0 };
  const mirrors = new Map<string | undefined, Instance['keypointMirror']>();
  let [keypointCount, soundImageIds, soundAnnotationIds] = [0, true, true];
  for (const dataset of datasets) {
    const [imageIds, annotationIds] = [new IdList(), new IdList()];
    for await (const sample of soundSamples(dataset, signal)) {
      keypointCount = Math.max(keypointCount, sample.keypointCount);
      soundImageIds &&= typeof sample.source.imageId !== 'string';
      imageIds.add(sample.source.imageId);
      for (const instance of sample.instances) {
        const { id, crowd, mask, keypoints, keypointMirror, corners } = instance;
        if (!isVoid(instance)) annotationIds.add(id);
        if (crowd) continue;
        counts.objects++;
        if (mask) counts.masks++;
        if (corners) counts.corners++;
        else if (mask) counts.masksAlone++;
        if (!keypoints) continue;
        counts.keypoints++;
        mirrors.set(keypointMirror?.join(), keypointMirror);
      }
    }
    soundImageIds &&= !imageIds.hasRepeats();
    soundAnnotationIds &&= !annotationIds.hasRepeats();
    soundAnnotationIds &&= !dataset.findings?.some(({ code }) => code === 'REPEATED_ANNOTATION_ID');
  }
  return { counts, keypointCount, mirrors: [...mirrors.values()], soundImageIds, soundAnnotationIds };
}

async function* soundSamples(dataset: Dataset, signal?: AbortSignal): AsyncGenerator<Sample> {
  for (let index = 0; index < dataset.length; index++) {
    signal?.throwIfAborted();
    const sample = await unlessBad(() => dataset.get(index));
    if (sample) yield sample;
  }
}

class IdList {
  private readonly numbers = new Column(Float64Array);
  private readonly others: Id[] = [];

  add(id: Id): void {
    if (typeof id === 'number') this.numbers.push(id);
    else this.others.push(id);
  }

  hasRepeats(): boolean {
    const finder = new RepeatFinder(this.numbers.length);
    for (let i = 0; i < this.numbers.length; i++) finder.add(this.numbers.at(i));
    for (const id of this.others) finder.add(id);
    return finder.list().length > 0;
  }
}
