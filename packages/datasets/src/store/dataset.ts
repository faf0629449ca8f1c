import { createSample, MasklineError } from '@maskline/core';
import type { Category, Dataset, EncodedPicture, ExifPolicy, Finding, Id, ImageSummary } from '@maskline/core';
import type { ImageTruth, InstanceInput, Sample, Size } from '@maskline/core';
import { deserializeError, type SerializedError } from '@maskline/core/engine';
import { badOption, boxOutline, locateError } from '@maskline/core/plugin';
import { fillPolygons, runsBox } from '@maskline/masks';
import { imagePath } from '../files.js';
import { lazySummary } from '../lazy-summary.js';
import { readEmbeddedImage } from '../labelme/embedded-image.js';
import { federatedReader } from '../lvis.js';
import { type CornerIndex, cornerReader } from './corners.js';
import { type MapIndex, MapReader } from '../maps/reader.js';
import { HeapReader } from './heap.js';
import { type ImageRecord, readAnnotation, readImage } from './records.js';
import type { StatedIndex } from './stated.js';
import { truthInstances } from './truth.js';

export const INDEX_VERSION = 1;

/** A whole dataset. All that grows with it lies in shared memory, so sending this to a worker copies none of it. */
export interface DatasetIndex {
  readonly version: number;
  readonly fingerprint: string;
  readonly categories: readonly Category[];
  readonly findings: readonly Finding[];
  readonly folder: string;
  readonly exif: ExifPolicy;
  readonly whiteLevel?: number;
  readonly ignoreMasks: boolean;
  readonly keypointCount: number;
  /** By label. */
  readonly keypointMirrors: readonly (readonly number[] | undefined)[];
  readonly fieldNames?: Dataset['fieldNames'];
  /** By label: the file's category ids that it stands for. Only where images' federated lists are named. */
  readonly sourceIds?: readonly (readonly Id[])[];
  /** Where the masks are in PNGs. */
  readonly maps?: MapIndex;
  readonly records: readonly SharedArrayBuffer[];
  readonly errorRecords: readonly SharedArrayBuffer[];
  /** By image: its record, its error's record or -1, and its first instance. `starts` has one more, for the end. */
  readonly imageAddresses: Float64Array;
  readonly errorAddresses: Float64Array;
  readonly starts: Int32Array;
  /** By instance, image after image. */
  readonly addresses: Float64Array;
  readonly labels: Int32Array;
  readonly corners?: CornerIndex;
  readonly stated?: StatedIndex;
}

export type InstanceColumns = Pick<DatasetIndex, 'starts' | 'addresses' | 'labels'>;

/** What every reader of this package gives: a dataset with all its optional parts. */
export interface OpenDataset extends Dataset {
  readonly findings: readonly Finding[];
  get(index: number): Sample;
  summary(index: number): ImageSummary;
}

/** Workers call this by name, with `shared.data`. */
export function attachDataset(index: DatasetIndex): OpenDataset {
  if (index.version !== INDEX_VERSION) {
    const reason = `the index has version ${index.version}, but this copy of the package reads ${INDEX_VERSION}`;
    throw new MasklineError('BAD_INDEX', reason, { kind: 'run', expected: INDEX_VERSION, actual: index.version });
  }
  const { categories, fingerprint, findings, keypointCount, starts, labels, folder, exif, whiteLevel } = index;
  const { fieldNames, sourceIds } = index;
  const readFederated = sourceIds && federatedReader(categories, sourceIds);
  const cornersAt = index.corners && cornerReader(index.corners);
  const { length } = index.imageAddresses;
  const records = new HeapReader(index.records);
  const errors = new HeapReader(index.errorRecords);
  const maps = index.maps && new MapReader(index.maps, categories);

  function imageAt(position: number): ImageRecord {
    expectPosition(position, length);
    return readImage(records.seek(index.imageAddresses[position]));
  }

  function instanceAt(position: number, size: Size): InstanceInput {
    const label = labels[position];
    const { id, crowd, box, shape, keypoints, fields } = readAnnotation(records.seek(index.addresses[position]));
    const instance = {
      id,
      label,
      categoryId: categories[label].id,
      crowd,
      stuff: categories[label].stuff && !crowd,
      box,
      shape,
      // Among rotated boxes, a bare one is one at the angle 0, and must turn as they do.
      corners: cornersAt && (cornersAt(position) ?? (shape || !box ? undefined : boxOutline(box))),
      keypoints: keypoints && Array.from({ length: 3 * keypointCount }, (_, i) => keypoints[i] ?? 0),
      keypointMirror: keypoints && index.keypointMirrors[label],
      fields,
    };
    if (!index.ignoreMasks || !shape) return instance;
    // This shape was kept only to stand in for a missing box.
    const extent = runsBox('counts' in shape ? shape : fillPolygons(shape, size));
    return { ...instance, box: extent ?? [0, 0, 0, 0], shape: undefined };
  }

  function instancesOf(position: number, image: ImageRecord): InstanceInput[] {
    if (index.errorAddresses[position] >= 0) {
      const error = errors.seek(index.errorAddresses[position]).json<SerializedError>();
      // The error names the file of labels, but people know an image by its own name.
      const reason =
        error.annotationId === undefined ? error.reason : `in the labels of ${image.name}, ${error.reason}`;
      throw locateError(deserializeError({ ...error, reason }), {
        file: imagePath(folder, image.name),
        imageId: image.id,
      });
    }
    const listed: InstanceInput[] = [];
    for (let i = starts[position]; i < starts[position + 1]; i++) listed.push(instanceAt(i, image));
    return maps ? maps.instances(position, image, listed) : listed;
  }

  return {
    length,
    categories,
    fingerprint,
    keypointCount,
    fieldNames,
    findings,
    shared: { module: import.meta.url, data: index },

    get(position: number): Sample {
      const image = imageAt(position);
      const { id: imageId, width, height, fields } = image;
      const file = imagePath(folder, image.name);
      const instances = instancesOf(position, image);
      const content = image.embedded ? readEmbeddedImage(file) : file;
      const picture: EncodedPicture = { kind: 'encoded', file: content, width, height, exif, whiteLevel };
      const federated = readFederated?.(fields);
      return createSample({ picture, file, imageId, instances, keypointCount, fields, fieldNames, federated });
    },

    truth(position: number): ImageTruth {
      const image = imageAt(position);
      const { id: imageId, name, width, height } = image;
      const place = { stated: index.stated, image: position, first: starts[position] };
      const instances: ImageTruth['instances'] = () => truthInstances(instancesOf(position, image), image, place);
      return {
        imageId,
        file: imagePath(folder, name),
        width,
        height,
        origin: `${fingerprint} ${position} ${folder}`,
        instances,
      };
    },

    summary(position: number): ImageSummary {
      const image = imageAt(position);
      const { id: imageId, name, width, height } = image;
      const file = imagePath(folder, name);
      if (maps && index.maps?.classes && index.errorAddresses[position] < 0) {
        return lazySummary({ imageId, file, width, height }, () => maps.labels(position, image));
      }
      const own = Array.from(labels.subarray(starts[position], starts[position + 1]));
      return { imageId, file, width, height, labels: own };
    },
  };
}

export function expectPosition(position: number, length: number): void {
  if (Number.isInteger(position) && position >= 0 && position < length) return;
  throw badOption('dataset', 'the index', `an integer from 0 to ${length - 1}`, position);
}
