import type { Category } from '@maskline/core';
import { unlessBad } from '../faults.js';
import { readWholeJson } from '../json/read-whole.js';
import { readInTurn } from '../many-files.js';
import { type DatasetOptions, isObject } from '../options.js';
import { type FolderSplit, jsonFilesOf } from '../per-image/layout.js';
import { type LabelmeObject, sortShapes } from './objects.js';
import { readShape } from './shapes.js';

/** Puts `2` before `10`, and is the same in every locale. */
const sortKey = (name: string): string => `${name.replace(/\d+/g, (digits) => digits.padStart(20, '0'))}\n${name}`;

/** The labels that objects have, each with the names of its keypoints. The files list neither. */
export class Classes {
  private readonly points = new Map<string, Set<string>>();

  add(objects: readonly LabelmeObject[]): void {
    for (const { label, points } of objects) {
      const names = this.points.get(label) ?? new Set();
      for (const point of points) names.add(point.label);
      this.points.set(label, names);
    }
  }

  /** A bad file adds nothing: it is reported when its own split is read. */
  async addSplit(split: FolderSplit, options: DatasetOptions): Promise<this> {
    await readInTurn(options, "other splits' label files", jsonFilesOf(split), async (file) => {
      await unlessBad(async () => {
        const content = await readWholeJson(file);
        if (isObject(content) && Array.isArray(content.shapes))
          this.add(sortShapes(content.shapes.map(readShape)).objects);
      });
    });
    return this;
  }

  list(): Category[] {
    return [...this.points].map(([name, points]) => {
      const keypoints = [...points].sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
      return { id: name, name, ...(keypoints.length > 0 && { keypoints }) };
    });
  }
}
