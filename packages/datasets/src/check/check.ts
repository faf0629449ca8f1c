import { expectOneOf } from '@maskline/core/plugin';
import { FindingLog } from '../findings.js';
import { checkOptions, type DatasetOptions } from '../options.js';
import { findDataset, type FoundDataset } from '../readers/choose-reader.js';
import { chooseSplit, distinctSplits } from '../readers/choose-split.js';
import { mustBeApart } from '../readers/split-names.js';
import { findLeaks } from './leaks.js';
import { type CheckedSplit, checkSplit, unopened } from './one-split.js';
import { type CheckReport, countInstances } from './report.js';

export interface CheckOptions extends DatasetOptions {
  /** Decodes every image, which finds files that are cut off but takes far longer. By default only headers are read. */
  readonly decode?: boolean;
}

/** Lists all that is wrong with a dataset: with `split` one split, and else each. Bad data never makes it throw. */
export async function checkDataset(path: string, options: CheckOptions = {}): Promise<CheckReport> {
  const { decode = false, ...given } = options;
  expectOneOf('checkDataset', 'decode', decode, [true, false]);
  checkOptions('checkDataset', path, given);
  const datasetOptions: DatasetOptions = { ...given, onError: 'skip' };
  let found: FoundDataset;
  try {
    found = await findDataset(path, datasetOptions);
  } catch (error) {
    return unopened(error).report;
  }
  if (given.split === undefined) return checkEverySplit(found, datasetOptions, decode);
  return (await checkSplit(found, chooseSplit(path, found.splits, given.split), datasetOptions, decode)).report;
}

async function checkEverySplit(found: FoundDataset, options: DatasetOptions, decode: boolean): Promise<CheckReport> {
  const findings = new FindingLog();
  const whole = found.splits.find(({ name }) => name === undefined);
  // The whole has every image, so its parts matter only where two of them must be apart.
  const named = found.splits.filter(({ name }, _, all) => {
    return name !== undefined && (!whole || all.some((other) => mustBeApart(name, other.name)));
  });
  const onDisk = named.filter(({ absent }) => !absent);
  const present = onDisk.length > 0 ? onDisk : named.slice(0, 1);
  for (const { name, fault } of named.filter((split) => !present.includes(split))) {
    findings.warn('SPLIT_NOT_FOUND', `${name} is not checked: ${fault?.reason}`, { file: fault?.file });
  }

  const checked = new Map<unknown, CheckedSplit>();
  for (const split of distinctSplits(present)) {
    checked.set(split.content ?? split, await checkSplit(found, split, options, decode && !whole));
  }
  const counted = whole ? [await checkSplit(found, whole, options, decode)] : [...checked.values()];
  const reports = counted.map(({ report }) => report);
  const all = reports.flatMap((report) => report.findings);
  const ofParts = whole ? [...checked.values()].flatMap(({ report }) => report.findings) : [];
  const isNew = ({ code }: { code: string }): boolean => !all.some((finding) => finding.code === code);
  for (const finding of [...all, ...ofParts.filter(isNew)]) findings.merge(finding);
  const splits = present.map((split) => ({ split: String(split.name), ...checked.get(split.content ?? split)! }));
  if (splits.length > 1) await findLeaks(splits, findings);

  const format = reports.find((report) => report.format)?.format;
  const rotatedBoxes = reports.reduce((sum, report) => sum + (report.rotatedBoxes ?? 0), 0);
  return {
    ...(format && { format }),
    images: reports.reduce((sum, { images }) => sum + images, 0),
    annotations: reports.reduce((sum, { annotations }) => sum + annotations, 0),
    ...(rotatedBoxes > 0 && { rotatedBoxes }),
    findings: findings.list(),
    ...countInstances(counted),
    ...(checked.size > 1 && { splits: splits.map(({ split, report }) => ({ split, ...report })) }),
  };
}
