import { isMasklineError, MasklineError } from '@maskline/core';
import type { DatasetOptions, OpenDataset } from '@maskline/datasets';
import { resolveDataset } from '../resolve-dataset.js';

/** Opens what is to be exported. `--format` is easily taken for the format to write, and then the file is not to blame. */
export async function openSource(path: string | undefined, options: DatasetOptions): Promise<OpenDataset> {
  try {
    return await resolveDataset(path, options);
  } catch (cause) {
    const { format, ...others } = options;
    if (format === undefined || !isMasklineError(cause) || cause.kind === 'run') throw cause;
    if (!(await resolveDataset(path, others).catch(() => undefined))) throw cause;
    const reason =
      `--format names the format to read, and this dataset does not open as ${format}; ` +
      'leave it out. An export is always written as COCO';
    throw new MasklineError('BAD_OPTION', reason, { stage: 'export', file: path, kind: 'usage', cause });
  }
}
