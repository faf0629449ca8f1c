import { basename, dirname, join, relative, sep } from 'node:path';
import { hasExtension, withoutExtension } from '../file-names.js';
import { filesByStem, subFolder } from '../files.js';
import type { YoloSplit } from './layout.js';

const isLabelFile = (name: string): boolean => hasExtension(name, '.txt') && name !== 'classes.txt';

/** Finds each image's labels: under `labels` in place of the last `images` in its path, or else beside it. */
export class LabelFiles {
  /** By the images' folder, then by stem. */
  private readonly folders = new Map<string, { own: Map<string, string>; beside: Map<string, string> }>();
  private readonly used = new Set<string | undefined>();

  constructor(private readonly split: YoloSplit) {}

  /** `a.jpg.txt` names its image, so it goes before `a.txt`. */
  find(image: string): string | undefined {
    const folder = dirname(image);
    let files = this.folders.get(folder);
    if (!files) {
      const beside = filesByStem(folder, isLabelFile);
      files = { own: filesByStem(this.labelsFolder(folder, beside.size > 0), isLabelFile), beside };
      this.folders.set(folder, files);
    }
    const byStem = files.own.size > 0 ? files.own : files.beside;
    const name = basename(image).normalize();
    const file = byStem.get(name) ?? byStem.get(withoutExtension(name));
    this.used.add(file);
    return file;
  }

  /** The files in the label folders seen so far that no image has asked for. */
  unused(): string[] {
    return [...this.folders.values()].flatMap(({ own }) => [...own.values()]).filter((file) => !this.used.has(file));
  }

  private labelsFolder(imagesFolder: string, hasLabelsBeside: boolean): string | undefined {
    const { labelsFolder, root } = this.split;
    if (labelsFolder) return join(labelsFolder, relative(root, imagesFolder));
    const parts = imagesFolder.split(sep);
    // Darknet also puts labels in place of VOC's JPEGImages.
    const last = parts.findLastIndex((part) => (hasLabelsBeside ? /^images$/i : /^(jpeg)?images$/i).test(part));
    const labels = last < 0 ? undefined : subFolder(parts.slice(0, last).join(sep) + sep, 'labels');
    return labels && join(labels, ...parts.slice(last + 1));
  }
}
