import { createSample, expectNoOtherOptions, locateError, type Sample, type SampleInput } from '@maskline/core';
import { readPicture, type ReadPictureOptions } from './read-picture.js';

export interface SampleFromBytesOptions
  extends
    Pick<SampleInput, 'imageId' | 'file' | 'instances' | 'fields'>,
    Pick<ReadPictureOptions, 'exif' | 'whiteLevel'> {}

/** Makes a sample from the content of an image file. Only the header is read now. */
export async function sampleFromBytes(bytes: Uint8Array, options: SampleFromBytesOptions = {}): Promise<Sample> {
  const { imageId, file, instances, fields, exif, whiteLevel, ...unknown } = options;
  expectNoOtherOptions('sampleFromBytes', unknown);
  try {
    const picture = await readPicture(bytes, { exif, whiteLevel });
    return createSample({ picture, imageId, file, instances, fields });
  } catch (error) {
    throw locateError(error, { file, imageId });
  }
}
