import type { Category } from '@maskline/core';
import { groupBy } from '../file-names.js';
import { toName } from '../names.js';
import { childOf, childrenOf, textOf, type XmlElement } from './elements.js';

export interface CvatLabel {
  readonly category: Category;
  /** The `input_type` of each attribute. */
  readonly attributeTypes: ReadonlyMap<string, string>;
}

/** The labels of a task, job or project, by name. Ids count from 1 in their order, as in CVAT's COCO export. */
export function readLabels(meta: XmlElement): Map<string, CvatLabel> {
  const list = meta.children.map((owner) => childOf(owner, 'labels')).find(Boolean);
  const all = childrenOf(list, 'label');
  const nameOf = (label: XmlElement, key = 'name'): string => toName(textOf(label, key));
  // A skeleton's points are listed as labels too.
  const byParent = groupBy(all, (label) => nameOf(label, 'parent'));
  const labels = new Map<string, CvatLabel>();
  for (const label of byParent.get('') ?? []) {
    const name = nameOf(label);
    if (name === '' || labels.has(name)) continue;
    const keypoints = byParent.get(name)?.map((point) => nameOf(point));
    const pose = keypoints && { keypoints, skeleton: linksIn(textOf(label, 'svg'), keypoints) };
    const attributes = childrenOf(childOf(label, 'attributes'), 'attribute');
    const attributeTypes = new Map(attributes.map((each) => [textOf(each, 'name'), textOf(each, 'input_type')]));
    labels.set(name, { category: { id: all.indexOf(label) + 1, name, ...pose }, attributeTypes });
  }
  return labels;
}

/** A skeleton's links are only in its drawing, as lines between numbered circles. */
function linksIn(svg: string, keypoints: readonly string[]): [number, number][] {
  const tags = (name: string): string[] => svg.split('<').filter((tag) => tag.startsWith(`${name} `));
  const valueOf = (tag: string, key: string): string => new RegExp(`\\sdata-${key}="([^"]*)"`).exec(tag)?.[1] ?? '';
  const points = new Map(
    tags('circle').map((tag) => [valueOf(tag, 'node-id'), keypoints.indexOf(toName(valueOf(tag, 'label-name')))]),
  );
  const end = (tag: string, key: string): number => points.get(valueOf(tag, key)) ?? -1;
  return tags('line')
    .map((tag): [number, number] => [end(tag, 'node-from'), end(tag, 'node-to')])
    .filter((link) => !link.includes(-1));
}
