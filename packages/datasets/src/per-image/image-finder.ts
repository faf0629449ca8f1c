import { basename, dirname, join, posix, relative, resolve, sep } from 'node:path';
import { isAnyImageName, isImageName, leadsOutside, stemOf, withSlashes } from '../file-names.js';
import { imagePath, isFile, namesByStem } from '../files.js';
import { LABEL_FOLDER } from '../foreign/find.js';
import { datasetFolderOf } from './layout.js';

const IMAGE_FOLDERS = ['images', 'JPEGImages', 'imgs', 'img'];

export interface FoundImage {
  /** Several, if they differ only in their extension and nothing chooses. */
  readonly paths: readonly string[];
  /** Whether the label file names another. */
  readonly isGuess: boolean;
}

/** Finds the image of each label file, from the name that it states and from its own. */
export class ImageFinder {
  private readonly listings = new Map<string, Map<string, string[]>>();
  private readonly places = new Map<string, string[]>();

  /** `images` is the option of that name. */
  constructor(
    private readonly root: string,
    private readonly images?: string,
  ) {}

  /** Files are often renamed in pairs after labelling, so an image of the label file's own name goes first. */
  find(file: string, stated: string): FoundImage | undefined {
    const [own, name] = [stemOf(basename(file)), posix.basename(stated).normalize()];
    const places = this.placesFor(dirname(file));
    const written = stated === '' ? undefined : imagePath(places[0], stated);
    const isThere = written !== undefined && isFile(written);
    if (isThere && (stemOf(name) === own || name === own)) return { paths: [written], isGuess: false };
    for (const place of places) {
      const tests = [isImageName, (each: string): boolean => each.normalize().toLowerCase() === name.toLowerCase()];
      const all = this.listing(place).get(own) ?? [];
      const names = tests.reduce((left, test) => (left.some(test) ? left.filter(test) : left), all);
      if (names.length === 0) continue;
      const isNamed = names[0].normalize() === name && (stated === posix.basename(stated) || this.images !== undefined);
      return { paths: names.map((each) => join(place, each)), isGuess: !isNamed && stated !== '' };
    }
    return isThere ? { paths: [written], isGuess: false } : undefined;
  }

  /** Where the name would lead, for an image that is not found. */
  expected(file: string, stated: string): string {
    const [place] = this.placesFor(dirname(file));
    const name = stated || `${stemOf(basename(file))}.jpg`;
    const isForeign = leadsOutside(this.images ?? datasetFolderOf(this.root), withSlashes(resolve(place, name)));
    return resolve(place, isForeign || /^[a-z]:\//i.test(name) ? posix.basename(name) : name);
  }

  /** The images that lie beside any of these, and are none of them. */
  others(used: ReadonlySet<string>): string[] {
    const folders = new Set(Array.from(used, (path) => dirname(path)));
    const all = [...folders].flatMap((folder) =>
      [...this.listing(folder).values()].flat().map((name) => join(folder, name)),
    );
    return all.filter((path) => !used.has(path));
  }

  /** Its own folder first, and then that folder with `images` in place of `labels` or the like. */
  private placesFor(folder: string): string[] {
    let places = this.places.get(folder);
    if (places) return places;
    const top = datasetFolderOf(this.root);
    const parts = relative(top, folder).split(sep);
    const last = parts.findLastIndex((part) => LABEL_FOLDER.test(part));
    const [before, after] = last < 0 ? [parts, []] : [parts.slice(0, last), parts.slice(last + 1)];
    const { images } = this;
    places = images
      ? [join(images, relative(this.root, folder)), join(images, ...after), images].filter(
          (each) => this.listing(each).size > 0,
        )
      : [folder, ...[...IMAGE_FOLDERS, ''].map((name) => join(top, ...before, name, ...after))];
    if (images && places.length === 0) places = [images];
    this.places.set(folder, places);
    return places;
  }

  private listing(folder: string): Map<string, string[]> {
    let names = this.listings.get(folder);
    if (!names) this.listings.set(folder, (names = namesByStem(folder, isAnyImageName)));
    return names;
  }
}
