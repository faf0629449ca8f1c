import { MasklineError } from '@maskline/core';
import { badOption, locateError } from '@maskline/core/plugin';
import { show } from '../findings.js';
import { scanJson } from '../json/scan.js';

const RESULT_KEYS = ['image_id', 'category_id', 'score', 'bbox', 'segmentation', 'keypoints'];

/**
 * Calls `visit` with each entry of a COCO results file, of any size. It holds one at a time, and checks only that the
 * file is a list. Integers past 2^53 are bigints.
 */
export async function scanResults<Result = unknown>(file: string, visit: (result: Result) => void): Promise<void> {
  if (typeof file !== 'string' || file === '') throw badOption('scanResults', 'the path', 'a file name', file);
  let isList = false;
  const refuse = (key?: string): never => {
    const wayOut = RESULT_KEYS.includes(key ?? '')
      ? 'if it has a result on each line, put commas between them and brackets around them'
      : 'if it is an annotation file, give it as the dataset, or save its scored annotations as a list';
    const found = key === undefined ? 'an empty object' : `an object with the key ${show(key)}`;
    throw new MasklineError('NOT_RESULTS', `a results file is one list, but this is ${found}; ${wayOut}`, { file });
  };
  const take = (result: unknown): void => {
    try {
      visit(result as Result);
    } catch (error) {
      throw locateError(error, { file });
    }
  };
  await scanJson(file, {
    list(key) {
      isList = key === undefined;
      return isList ? take : refuse(key);
    },
    member: refuse,
  });
  if (!isList) refuse();
}
