import { MasklineError } from '@maskline/core';
import { toFlag, toNumber } from '@maskline/core/plugin';
import { type Figure, unite } from '../drawn/figures.js';
import { marksOf } from '../drawn/marks.js';
import { shapeFault, type UnusedShapes } from '../drawn/shape-log.js';
import { groupBy } from '../file-names.js';
import { show, showSome } from '../findings.js';
import { toName } from '../names.js';
import type { Draft, DraftImage } from '../store/draft.js';
import type { Fields } from '../store/records.js';
import { childrenOf, type XmlElement } from './elements.js';
import type { CvatLabel } from './labels.js';
import { aroundKeypoints, FIGURES, readSkeleton } from './shapes.js';

interface CvatShape {
  /** Its place in the image, from 1. */
  readonly number: number;
  readonly label: string;
  readonly element: XmlElement;
}

/** The types of XML attributes that are not text, in the words of a label's `input_type`. */
const OWN_TYPES = new Map([
  ['occluded', 'checkbox'],
  ...['z_order', 'group_id', 'rotation', 'id', 'task_id', 'width', 'height'].map((key) => [key, 'number'] as const),
]);

function typed(text: string, type?: string): unknown {
  if (type === 'checkbox') return toFlag(text) ?? text;
  return type === 'number' && Number.isFinite(toNumber(text)) ? toNumber(text) : text;
}

/** An element's XML attributes, and the <attribute> elements in it. */
export function keysOf(element: XmlElement, label?: CvatLabel): Fields {
  const own = Object.entries(element.attributes).map(([key, text = '']) => [key, typed(text, OWN_TYPES.get(key))]);
  const named = childrenOf(element, 'attribute').map(({ attributes: { name = '' }, text }) => {
    return [name, typed(text.trim(), label?.attributeTypes.get(name))];
  });
  return Object.fromEntries([...own, ...named]) as Fields;
}

const isSkeleton = ({ element }: CvatShape): boolean => element.name === 'skeleton';

function whyUnused({ label, element }: CvatShape): string | undefined {
  if (!FIGURES.has(element.name) && element.name !== 'skeleton') return element.name;
  return label === '' ? 'unlabelled' : toFlag(element.attributes.outside) ? 'outside' : undefined;
}

/** One label and group make one object, unless that would give it two skeletons. Group 0 is none. */
function objectsOf(shapes: readonly CvatShape[]): CvatShape[][] {
  const groups = groupBy(shapes, (shape) => {
    const group = toNumber(shape.element.attributes.group_id);
    return group ? `${shape.label}\n${group}` : shape;
  });
  return [...groups.values()].flatMap((all) => (all.filter(isSkeleton).length > 1 ? all.map((one) => [one]) : [all]));
}

/** Adds the instances of one <image>. Where the file lists no labels, their names stand in for category ids. */
export function addInstances(
  draft: Draft,
  image: DraftImage,
  { children }: XmlElement,
  labels: ReadonlyMap<string, CvatLabel>,
  unused: UnusedShapes,
): void {
  const { file, findings } = draft;
  const place = { file, imageId: image.id };
  const shapes = children
    .filter(({ name }) => name !== 'tag')
    .map((element, i) => ({ number: i + 1, label: toName(element.attributes.label ?? ''), element }))
    .filter((shape) => {
      const kind = whyUnused(shape);
      if (kind) unused.add(kind, place);
      return !kind;
    });
  for (const parts of objectsOf(shapes)) {
    let [{ number }] = parts;
    const warn = (code: string, message: string): void => findings.warn(code, `shape ${number}: ${message}`, place);
    try {
      const [{ label: name, element: first }] = parts;
      const label = labels.get(name);
      if (!label && labels.size > 0) {
        const reason = `its label is ${show(name)}, but <meta> lists ${showSome([...labels.keys()])}`;
        throw new MasklineError('UNKNOWN_CATEGORY', reason, { actual: name });
      }
      const category = label?.category ?? { id: name, name };
      const figures: Figure[] = [];
      let keypoints: number[] | undefined;
      for (const part of parts) {
        ({ number } = part);
        if (isSkeleton(part)) keypoints = readSkeleton(part.element, category);
        const figure = FIGURES.get(part.element.name)?.(part.element, image, warn);
        if (figure) figures.push(figure);
      }
      if (figures.length === 0 && keypoints) figures.push(aroundKeypoints(keypoints));
      if (figures.length === 0) continue;
      const keys = keysOf(first, label);
      const about = { id: draft.annotationCount + 1, ...marksOf(keys), keypoints, fields: draft.fields.pick(keys) };
      draft.addAnnotation(image.id, category.id, { ...unite(figures), ...about }, file);
    } catch (error) {
      draft.annotationCount++;
      draft.rejectImage(image, shapeFault(error, number, place));
    }
  }
}
