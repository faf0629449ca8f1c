import leven from 'leven';

/** Case and separators are the usual slips, as in `Person`, `traffic_light` or `min_visibility`. */
const bare = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, '');

/** The choice that a misspelt word most likely stands for, if any is near. */
export function closest(word: string, choices: Iterable<string>): string | undefined {
  const wanted = bare(word);
  let best: string | undefined;
  let limit = Math.min(Math.ceil(wanted.length / 3), 4) + 1;
  for (const choice of choices) {
    const distance = leven(wanted, bare(choice), { maxDistance: limit });
    if (distance < limit) [best, limit] = [choice, distance];
    if (limit === 0) break;
  }
  return best;
}
