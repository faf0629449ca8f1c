/** The packages' messages name their own options. These are the same options on the command line. */
const FLAGS: readonly (readonly [RegExp, string])[] = [
  [/\bclearCrowds\b/, '--clear-crowds'],
  [/\bignoreMasks\b/, '--ignore-masks'],
  [/\bselectCategories\b/, '--select-categories'],
  [/\bmergeCategories\b/, '--merge-categories'],
  [/\bpinCategories\b/, '--pin-categories'],
  [/\ballowOutsideFiles\b/, '--allow-outside-files'],
  [/\bwhiteLevel\b/, '--white-level'],
  [/\bkeypointPairs\b|give the pairs/, '--keypoint-pairs'],
  [/\bmemoryBudget\b/, '--memory-budget'],
  [/\bonError\b/, '--on-error'],
  [/\berrorBudget\b|raise the budget/, '--error-budget'],
  [/allow the mismatch/, '--allow-mismatch'],
  [/masks as rle/, '--masks rle'],
  [/a higher maxBytes/, '--set maxBytes=N'],
];

export function withFlagHints(message: string): string {
  const flags = FLAGS.filter(([mention, flag]) => mention.test(message) && !message.includes(flag));
  return flags.length > 0 ? `${message} [${flags.map(([, flag]) => flag).join(', ')}]` : message;
}
