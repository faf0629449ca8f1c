import type { Dataset, Instance, Sample } from '@maskline/core';
import type { Layout } from './folder/layouts.js';
import type { ImageFile } from './images.js';

/** A split to write. With no name it is the whole export. */
export interface Part {
  readonly name?: string;
  /** What it was taken from. */
  readonly source: Dataset;
  /** Its images in `source`. Default: all. */
  readonly indices?: readonly number[];
}

/** One image of the export. */
export interface View {
  /** Settled, with only the instances that the format holds. */
  readonly sample: Sample;
  readonly image: ImageFile;
}

export interface Written {
  readonly images: number;
  readonly annotations: number;
}

/** A format, for one export. What it cannot hold it counts in the export's tally. */
export interface Writer {
  readonly layout: Layout;
  /** Whether its readers open this image file. Any other is written as a PNG. */
  takes(image: ImageFile): boolean;
  /** Why it cannot hold an instance, if so. Void is never asked about. */
  reasonToDrop(instance: Instance): string | undefined;
  writePart(folder: string, part: Part, views: AsyncIterable<View>): Promise<Written>;
  /** After the last part. */
  finish?(folder: string, parts: readonly Part[]): Promise<void>;
}
