// Settles what each pixel value means, the same for all splits.
import { basename, dirname } from 'node:path';
import { type Category, MasklineError } from '@maskline/core';
import { unlessBad } from '../faults.js';
import { imagePath } from '../files.js';
import { FindingLog, show, showSome } from '../findings.js';
import { type ClassKey, VOID } from '../maps/reader.js';
import { packColor } from '../maps/segments.js';
import type { DatasetOptions } from '../options.js';
import { vocClassNames } from '../voc/class-names.js';
import { type ListedClass, readClasses } from './class-list.js';
import { classListNear, mapsIn } from './layout.js';
import { blackAndWhiteMaps, isBlackOrWhite, scanLevels, WHITE } from './scan.js';

export interface Classes {
  readonly categories: readonly Category[];
  readonly key: ClassKey;
  readonly findings: FindingLog;
}

/** Of Pascal VOC's outlines. */
const VOID_COLOR = packColor(224, 224, 192);
const VOID_NAME = /^_*(void|ignore|unlabell?ed|undefined|unknown|border|boundary)/i;

/** `own` is the opened split's folder, and `folders` those of all splits. */
export async function findClasses(own: string, folders: readonly string[], options: DatasetOptions): Promise<Classes> {
  const findings = new FindingLog();
  const warn: Warn = (code, message) => findings.warn(code, message, { file: own });
  const files = folders.flatMap((folder) => [...mapsIn(folder).values()].map((name) => imagePath(folder, name)));
  const listed = await listedClasses(own, options, findings);
  const { classes, voidValue } = await (listed
    ? fitList(listed, files, options, warn)
    : fromMaps(files, options, warn));

  const isVoid = (each: ListedClass): boolean =>
    each.id === voidValue || (options.void !== 'none' && each.color === VOID_COLOR && VOID_NAME.test(each.name));
  const idOf = (each: ListedClass): number => (isVoid(each) ? VOID : each.id);
  const levels = new Map(classes.map((each) => [each.id, idOf(each)]));
  const colors = new Map(classes.flatMap((each) => (each.color === undefined ? [] : [[each.color, idOf(each)]])));
  if (voidValue !== 'none') levels.set(voidValue, VOID);
  if (voidValue === WHITE && colors.size > 0 && !colors.has(VOID_COLOR)) colors.set(VOID_COLOR, VOID);
  const categories = classes.filter((each) => !isVoid(each)).map(({ id, name }) => ({ id, name, stuff: true }));
  if (!listed && categories.length > 0) {
    const scope = folders.length > 1 ? ` of ${folders.length} splits` : '';
    const values = showSome(categories.map(({ name }) => name));
    warn('CLASSES_FROM_MAPS', `with no list of classes, they are the values in the maps${scope}: ${values}`);
  }
  return { categories, key: { levels, colors }, findings };
}

type Warn = (code: string, message: string) => void;

interface Meaning {
  readonly classes: readonly ListedClass[];
  readonly voidValue: number | 'none';
}

const MOSTLY_WHITE = '255 is taken as void, though most maps hold only 0 and 255, as those of two classes do';

async function fromMaps(files: readonly string[], options: DatasetOptions, warn: Warn): Promise<Meaning> {
  const levels = await scanLevels(files, options);
  const classes = levels.map((id) => ({ id, name: String(id) }));
  if (options.void !== undefined || !levels.includes(WHITE)) return { classes, voidValue: options.void ?? WHITE };
  if (levels.every(isBlackOrWhite)) {
    warn('TWO_VALUE_MAPS', 'the maps hold only 0 and 255, so 255 is taken as a class, and not as void');
    return { classes, voidValue: 'none' };
  }
  if (levels.at(-1) !== WHITE)
    warn('DOUBTFUL_VOID', `255 is taken as void, though the values go up to ${levels.at(-1)}`);
  else if (await blackAndWhiteMaps(files, options)) warn('DOUBTFUL_VOID', MOSTLY_WHITE);
  return { classes, voidValue: WHITE };
}

async function fitList(
  classes: readonly ListedClass[],
  files: readonly string[],
  options: DatasetOptions,
  warn: Warn,
): Promise<Meaning> {
  const stated = options.void;
  const white = classes.find(({ id }) => id === WHITE);
  if (white) return { classes, voidValue: stated ?? (VOID_NAME.test(white.name) ? WHITE : 'none') };
  const isSettled = stated === WHITE || classes.some(({ color }) => color !== undefined);
  const share = isSettled ? undefined : await blackAndWhiteMaps(files, options);
  if (share === 'most' && stated === undefined) warn('DOUBTFUL_VOID', MOSTLY_WHITE);
  if (share !== 'all') return { classes, voidValue: stated ?? WHITE };
  const both = withWhiteClass(classes, files[0]);
  warn('TWO_VALUE_MAPS', `the maps hold only 0 and 255, so 255 is taken as ${show(both[1].name)}, and not as void`);
  return { classes: both, voidValue: stated ?? 'none' };
}

async function listedClasses(
  own: string,
  options: DatasetOptions,
  log: FindingLog,
): Promise<ListedClass[] | undefined> {
  const source = options.classes ?? classListNear(own);
  if (source !== undefined) return readClasses(source, log);
  const names = /^SegmentationClass/i.test(basename(own))
    ? await unlessBad(() => vocClassNames(dirname(own)))
    : undefined;
  if (names)
    log.warn('CLASSES_OF_VOC', "the XML files are Pascal VOC's own, so the values are its 21 classes", { file: own });
  return names?.map((name, id) => ({ id, name }));
}

/** Taking 255 as void would leave nothing but the background to learn. */
function withWhiteClass(classes: readonly ListedClass[], file: string): ListedClass[] {
  const [background, ...others] = classes.toSorted((a, b) => a.id - b.id);
  if (background.id === 0 && others.length === 1) return [background, { ...others[0], id: WHITE }];
  const reason =
    `the maps hold only 0 and 255, and \`classes\` (${showSome(classes.map(({ name }) => name))}) does not tell what 255 is; ` +
    'list two classes, the background first, or pass `void: 255` if it marks what is not labelled';
  throw new MasklineError('UNLISTED_VALUE', reason, { file, actual: WHITE });
}
