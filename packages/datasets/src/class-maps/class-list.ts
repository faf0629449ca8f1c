import { MasklineError } from '@maskline/core';
import { badOption, toId } from '@maskline/core/plugin';
import { hasExtension } from '../file-names.js';
import { type FindingLog, show } from '../findings.js';
import { readWholeJson } from '../json/read-whole.js';
import { packColor } from '../maps/segments.js';
import { toName } from '../names.js';
import { type DatasetOptions, isObject } from '../options.js';
import { readLines } from '../text-files.js';
import { readClassList } from '../yolo/class-list.js';

/** A class with its pixel value. */
export interface ListedClass {
  readonly id: number;
  readonly name: string;
  /** Packed. */
  readonly color?: number;
}

export const MAX_VALUE = 65535;

/** As CVAT, LabelMe, labelformat, Hugging Face, Roboflow and CamVid name them, the most telling first. */
export const LIST_NAMES = [
  ...['labelmap.txt', 'class_id_to_name.json', 'id2label.json', '_classes.csv', 'class_dict.csv'],
  ...['class_names.txt', 'classes.txt'],
];

const LEVEL = String.raw`\s*(\d{1,3})\s*`;
/** `name:r,g,b:parts:actions` */
const LABEL_MAP_LINE = new RegExp(`^(.*?):(?:${LEVEL},${LEVEL},${LEVEL})?:[^:]*:[^:]*$`);
/** `name,r,g,b`, or `name:r,g,b` */
const COLOR_ROW = new RegExp(`^(.*?)[,;:\\t]${LEVEL}[,;\\t]${LEVEL}[,;\\t]${LEVEL}$`);
/** `value,name` */
const VALUE_ROW = /^"?(\d+)"?\s*[,;:\t]\s*(.+)$/;
/** `value name`. A plain name may start with a number too, so this counts only where every line has it. */
const SPACED_ROW = /^(\d+) +(.+)$/;

/** The classes that the option gives, or that a file lists. */
export async function readClasses(
  source: NonNullable<DatasetOptions['classes']>,
  findings: FindingLog,
): Promise<ListedClass[]> {
  const isFile = typeof source === 'string';
  const refuse = (fault: string): never => {
    if (isFile) throw new MasklineError('BAD_CLASS_LIST', fault, { file: source });
    throw badOption('dataset', 'classes', `a sound list (${fault})`, source);
  };
  const classes = isFile ? await classesInFile(source, findings, refuse) : classesInJson(source, refuse);
  if (classes.length === 0) refuse('no class is listed');
  const [values, colors] = [new Map<unknown, string>(), new Map<unknown, string>()];
  for (const { id, name, color } of classes) {
    if (id > MAX_VALUE) refuse(`${show(name)} has the value ${id}, but a map holds at most ${MAX_VALUE}`);
    if (values.has(id)) refuse(`${show(values.get(id))} and ${show(name)} have the same value`);
    if (colors.has(color)) refuse(`${show(colors.get(color))} and ${show(name)} have the same colour`);
    values.set(id, name);
    if (color !== undefined) colors.set(color, name);
  }
  return classes;
}

type Refuse = (fault: string) => never;

/** Names in the order of their values, names by value, or values by name. */
function classesInJson(json: unknown, refuse: Refuse): ListedClass[] {
  if (!Array.isArray(json) && !isObject(json)) return refuse('the classes must be a list of names, or names by value');
  return Object.entries(json as object).map(([key, value]: [string, unknown]) => {
    const [id, name] = /^\d+$/.test(key) ? [key, toId(value)] : [show(value), key];
    if (/^\d+$/.test(id) && name !== undefined) return { id: Number(id), name: toName(String(name)) || id };
    return refuse(`${show(key)} and ${show(value)} are not a pixel value and a name`);
  });
}

async function classesInFile(file: string, findings: FindingLog, refuse: Refuse): Promise<ListedClass[]> {
  if (hasExtension(file, '.json')) return classesInJson(await readWholeJson(file), refuse);
  const isTable = hasExtension(file, '.csv', '.tsv');
  const lines = (await readLines(file)).filter((line) => /[^\s,;]/.test(line) && !line.startsWith('#'));
  const rows = isTable && !/\d/.test(lines[0] ?? '') ? lines.slice(1) : lines;
  const form =
    [LABEL_MAP_LINE, COLOR_ROW, VALUE_ROW].find((each) => rows.some((row) => each.test(row))) ??
    (rows.every((row) => SPACED_ROW.test(row)) ? SPACED_ROW : undefined);
  if (!form && !isTable) return (await readClassList(file, findings)).map(({ name }, id) => ({ id, name }));
  const nameOf = (cell: string): string => toName(cell).replace(/^"(.*)"$/, '$1');
  return rows.map((row, id) => {
    const [, first, ...rest] =
      form?.exec(row) ?? refuse(`the line ${show(row)} is not ${FORMS}, or not like the others`);
    if (form === VALUE_ROW || form === SPACED_ROW) return { id: Number(first), name: nameOf(rest[0]) };
    const [red, green, blue] = rest.map(Number);
    if (Math.max(red, green, blue) > 255) refuse(`the line ${show(row)} has a level above 255`);
    return { id, name: nameOf(first), color: rest[0] === undefined ? undefined : packColor(red, green, blue) };
  });
}

const FORMS = '"value,name", "name,r,g,b" or "name:r,g,b::"';
