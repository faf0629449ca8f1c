import { groupBy } from '../file-names.js';
import { hasArea, type LabelmeShape } from './shapes.js';

/** The label that LabelMe's converters leave out. */
const IGNORE = '__ignore__';

export interface LabelmeObject {
  readonly label: string;
  readonly parts: readonly LabelmeShape[];
  /** Its keypoints, each named by its label. */
  readonly points: readonly LabelmeShape[];
}

export interface SortedShapes {
  readonly objects: readonly LabelmeObject[];
  /** The kind of each shape that belongs to no object. */
  readonly unused: readonly string[];
}

const isLabelled = ({ label }: LabelmeShape): boolean => label !== '' && label !== IGNORE;

/** One label and group make one object. A group's points are keypoints if it has one object, and no name twice. */
export function sortShapes(shapes: readonly LabelmeShape[]): SortedShapes {
  const labelled = shapes.filter(isLabelled);
  const keyOf = (shape: LabelmeShape): unknown =>
    shape.group === undefined ? shape : `${shape.label}\n${shape.group}`;
  const wholes = [...groupBy(labelled.filter(hasArea), keyOf).values()];
  const owners = groupBy(wholes, ([{ group }]) => group);
  const grouped = labelled.filter(({ type, group }) => type === 'point' && group !== undefined);
  const pointGroups = groupBy(grouped, ({ group }) => group);
  const objects = wholes.map((parts): LabelmeObject => {
    const [{ label, group }] = parts;
    const points = pointGroups.get(group) ?? [];
    const isClear =
      owners.get(group)?.length === 1 && new Set(points.map((point) => point.label)).size === points.length;
    return { label, parts, points: isClear ? points : [] };
  });
  const used = new Set(objects.flatMap(({ parts, points }) => [...parts, ...points]));
  const kindOf = (shape: LabelmeShape): string => (isLabelled(shape) ? shape.type : shape.label || 'unlabelled');
  return { objects, unused: shapes.filter((shape) => !used.has(shape)).map(kindOf) };
}
