export type SplitRole = 'train' | 'val' | 'test' | 'trainval';

const ROLES = new Map<string, SplitRole>([
  ['train', 'train'],
  ['training', 'train'],
  ['val', 'val'],
  ['valid', 'val'],
  ['validation', 'val'],
  ['minival', 'val'],
  ['test', 'test'],
  ['testing', 'test'],
  ['trainval', 'trainval'],
]);

/** What a split is for, whichever usual name it has: `valid` and `val2017` are both `val`. */
export const roleOf = (name = ''): SplitRole | undefined => ROLES.get(name.toLowerCase().replace(/\d+$/, ''));

export const isSplitName = (name: string): boolean => roleOf(name) !== undefined;

export const wordsOf = (path: string): string[] => path.split(/[\\/_.\s-]/);

/** The word of a file's name that names a split, as `val2017` in `instances_val2017.json`. */
export const splitWordIn = (name: string): string | undefined => wordsOf(name).findLast(isSplitName);

/** Whether a path has a word for the same use as this split's name. */
export const mentionsSplit = (path: string, split?: string): boolean =>
  roleOf(split) !== undefined && wordsOf(path).some((word) => roleOf(word) === roleOf(split));

/** Whether two splits must not share an image. `trainval` shares them by design. */
export function mustBeApart(a?: string, b?: string): boolean {
  const roles = [roleOf(a), roleOf(b)];
  if (roles.includes(undefined) || roles[0] === roles[1]) return false;
  return !roles.includes('trainval') || roles.includes('test');
}

/** Whether `asked` is another word for a split. A number must agree, if it is given: `val2014` is not `val2017`. */
export function isOtherWordFor(asked: string, name: string): boolean {
  const [wanted, own] = [asked, name].map((word) => /\d*$/.exec(word)?.[0]);
  const isSubset = [asked, name].some((word) => /^mini/i.test(word));
  return roleOf(asked) !== undefined && roleOf(asked) === roleOf(name) && !isSubset && (!wanted || wanted === own);
}
