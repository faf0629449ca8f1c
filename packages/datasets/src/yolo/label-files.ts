import { basename, dirname, join, relative, sep } from 'node:path';
import { filesByStem, hasExtension, stemOf, subFolder } from '../files.js';
import type { YoloLayout } from './layout.js';

const isLabelFile = (name: string): boolean => hasExtension(name, '.txt') && name !== 'classes.txt';

/** Finds each image's labels: under `labels` in place of the last `images` in its path, or else beside it. */
export class LabelFiles {
  /** By the images' folder, then by stem. */
  private readonly folders = new Map<string, { own: Map<string, string>; beside: Map<string, string> }>();
  private readonly used = new Set<string | undefined>();

  constructor(private readonly layout: YoloLayout) {}

  find(image: string): string | undefined {
    const folder = dirname(image);
    let files = this.folders.get(folder);
    if (!files) {
      files = { own: filesByStem(this.labelsFolder(folder), isLabelFile), beside: filesByStem(folder, isLabelFile) };
      this.folders.set(folder, files);
    }
    const stem = stemOf(basename(image));
    const file = (files.own.size > 0 ? files.own : files.beside).get(stem);
    this.used.add(file);
    return file;
  }

  /** The files in the label folders seen so far that no image has asked for. */
  unused(): string[] {
    return [...this.folders.values()].flatMap(({ own }) => [...own.values()]).filter((file) => !this.used.has(file));
  }

  private labelsFolder(imagesFolder: string): string | undefined {
    const { labelsFolder, root } = this.layout;
    if (labelsFolder) return join(labelsFolder, relative(root, imagesFolder));
    const parts = imagesFolder.split(sep);
    const last = parts.findLastIndex((part) => part.toLowerCase() === 'images');
    const labels = last < 0 ? undefined : subFolder(parts.slice(0, last).join(sep) + sep, 'labels');
    return labels && join(labels, ...parts.slice(last + 1));
  }
}
