import { extname, isAbsolute, relative, resolve } from 'node:path';

const IMAGE_EXTENSION = /\.(jpe?g|jfif|png|webp|tiff?|bmp|mpo|gif|avif|heic|heif)$/i;
const OTHER_IMAGE_EXTENSION = /\.(jp2|j2k|jpx|jpeg2000|jxl|dng|cr2|nef|arw|p[bgpnf]m|exr|hdr|dcm|tga|psd)$/i;

export const isImageName = (name: string): boolean => IMAGE_EXTENSION.test(name);
/** An image by its extension, but of a format that is never decoded. */
export const isOtherImageName = (name: string): boolean => OTHER_IMAGE_EXTENSION.test(name);
export const isAnyImageName = (name: string): boolean => isImageName(name) || isOtherImageName(name);

export const hasExtension = (name: string, ...extensions: string[]): boolean =>
  extensions.includes(extname(name).toLowerCase());
export const withSlashes = (name: string): string => name.replaceAll('\\', '/');
export const withoutExtension = (name: string): string => name.slice(0, name.length - extname(name).length);

/** What an image and its labels have in common: the name without its extension, with accents spelled one way. */
export const stemOf = (name: string): string => withoutExtension(name).normalize();

export const byComposedName = (a: string, b: string): number => (a.normalize() < b.normalize() ? -1 : 1);

/** Judged by the name alone: a link inside the folder counts as inside. */
export function leadsOutside(folder: string, name: string): boolean {
  if (!/^\/|^[a-z]:\/|\.\./i.test(name)) return false;
  if (/^[a-z]:\//i.test(name) && !isAbsolute(name)) return true;
  const way = withSlashes(relative(folder, resolve(folder, name)));
  return way === '..' || way.startsWith('../') || isAbsolute(way);
}

export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
