// Settles what each pixel value means, the same for all splits.
import { basename, dirname } from 'node:path';
import { type Category, MasklineError } from '@maskline/core';
import { dataFault, unlessBad } from '../faults.js';
import { imagePath } from '../files.js';
import { FindingLog, show, showSome } from '../findings.js';
import { readSegments, type Segment } from '../maps/map-file.js';
import { type ClassKey, VOID } from '../maps/reader.js';
import { packColor, unpackColor } from '../maps/segments.js';
import type { DatasetOptions } from '../options.js';
import { vocClassNames } from '../voc/class-names.js';
import { type ListedClass, readClasses } from './class-list.js';
import { classListNear, mapsIn } from './layout.js';

export interface Classes {
  readonly categories: readonly Category[];
  readonly key: ClassKey;
  readonly findings: FindingLog;
}

const USUAL_VOID = 255;
/** Of Pascal VOC's outlines. */
const VOID_COLOR = packColor(224, 224, 192);
const VOID_NAME = /^_*(void|ignore|unlabell?ed|undefined|unknown|border|boundary)/i;

/** `own` is the opened split's folder, and `folders` those of all splits. */
export async function findClasses(own: string, folders: readonly string[], options: DatasetOptions): Promise<Classes> {
  const findings = new FindingLog();
  const place = { file: own };
  const listed = await listedClasses(own, options, findings);
  let classes = listed ?? scanClasses(folders, own);
  const stated = options.void;
  let voidValue = stated === 'none' ? undefined : (stated ?? USUAL_VOID);
  const isVoidName = ({ name }: ListedClass): boolean => VOID_NAME.test(name);
  const usual = classes.find(({ id }) => id === USUAL_VOID);

  if (!listed) {
    const ids = classes.map(({ id }) => id);
    if (stated === undefined && usual && ids.every(isBlackOrWhite)) {
      voidValue = undefined;
      findings.warn(
        'TWO_VALUE_MAPS',
        'the maps hold only 0 and 255, so 255 is taken as a class, and not as void',
        place,
      );
    } else if (stated === undefined && usual && ids.some((id) => id > USUAL_VOID)) {
      findings.warn('VOID_AMONG_CLASSES', `255 is taken as void, though the values go up to ${ids.at(-1)}`, place);
    }
    const values = showSome(ids.filter((id) => id !== voidValue).map(String));
    const scope = folders.length > 1 ? ` of ${showSome(folders.map(splitNameOf))}` : '';
    findings.warn(
      'CLASSES_FROM_MAPS',
      `with no list of classes, they are the values in the maps${scope}: ${values}`,
      place,
    );
  } else if (usual) {
    if (stated === undefined && !isVoidName(usual)) voidValue = undefined;
  } else if (stated !== USUAL_VOID && classes.every(({ color }) => color === undefined) && areBlackAndWhite(folders)) {
    classes = withWhiteClass(classes, own);
    if (stated === undefined) voidValue = undefined;
    const message = `the maps hold only 0 and 255, so 255 is taken as ${show(classes.at(-1)?.name)}, and not as void`;
    findings.warn('TWO_VALUE_MAPS', message, place);
  }

  const isVoid = (each: ListedClass): boolean =>
    each.id === voidValue || (stated !== 'none' && each.color === VOID_COLOR && isVoidName(each));
  const idOf = (each: ListedClass): number => (isVoid(each) ? VOID : each.id);
  const levels = new Map(classes.map((each) => [each.id, idOf(each)]));
  const colors = new Map(classes.flatMap((each) => (each.color === undefined ? [] : [[each.color, idOf(each)]])));
  if (voidValue !== undefined) levels.set(voidValue, VOID);
  if (voidValue === USUAL_VOID && colors.size > 0 && !colors.has(VOID_COLOR)) colors.set(VOID_COLOR, VOID);
  const categories = classes.filter((each) => !isVoid(each)).map(({ id, name }) => ({ id, name, stuff: true }));
  return { categories, key: { levels, colors }, findings };
}

const splitNameOf = (folder: string): string => `${basename(dirname(folder))}/${basename(folder)}`;
const isBlackOrWhite = (level?: number): boolean => level === 0 || level === USUAL_VOID;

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

/** The segments of each sound map. A bad one is reported with its image. */
function* allSegments(folders: readonly string[]): Generator<{ file: string; segments: Segment[] }> {
  for (const folder of folders) {
    for (const name of mapsIn(folder).values()) {
      const file = imagePath(folder, name);
      try {
        yield { file, segments: readSegments(file) };
      } catch (error) {
        dataFault(error);
      }
    }
  }
}

function scanClasses(folders: readonly string[], own: string): ListedClass[] {
  const levels = new Set<number>();
  let colored: { file: string; color: number } | undefined;
  for (const { file, segments } of allSegments(folders)) {
    const other = segments.find(({ level }) => level === undefined);
    if (other) colored ??= { file, color: other.color! };
    else for (const { level } of segments) levels.add(level!);
  }
  // Among maps of values, one of colours is an error of its image alone. Black is in both kinds.
  if (colored && [...levels].every((level) => level === 0)) {
    const color = unpackColor(colored.color).join(', ');
    const reason = `the maps in ${own} hold colours, such as (${color}); give \`classes\` a label map that names them, with lines such as "road:${color.replaceAll(' ', '')}::"`;
    throw new MasklineError('UNLISTED_VALUE', reason, { file: colored.file });
  }
  return [...levels].sort((a, b) => a - b).map((id) => ({ id, name: String(id) }));
}

/** Most datasets show another value in their first map, which ends the search. */
function areBlackAndWhite(folders: readonly string[]): boolean {
  let hasWhite = false;
  for (const { segments } of allSegments(folders)) {
    if (!segments.every(({ level }) => isBlackOrWhite(level))) return false;
    hasWhite ||= segments.some(({ level }) => level === USUAL_VOID);
  }
  return hasWhite;
}

/** Taking 255 as void would leave nothing but the background to learn. */
function withWhiteClass(classes: readonly ListedClass[], file: string): ListedClass[] {
  const [background, ...others] = classes.toSorted((a, b) => a.id - b.id);
  if (background.id === 0 && others.length === 1) return [background, { ...others[0], id: USUAL_VOID }];
  const reason =
    `the maps hold only 0 and 255, and \`classes\` (${showSome(classes.map(({ name }) => name))}) does not tell what 255 is; ` +
    'list two classes, the background first, or pass `void: 255` if it marks what is not labelled';
  throw new MasklineError('UNLISTED_VALUE', reason, { file, actual: USUAL_VOID });
}
