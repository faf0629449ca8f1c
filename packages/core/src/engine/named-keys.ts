/** What a batch carries beside its tensors once the user names fields. Whoever stores or sends batches passes these on. */
export const NAMED_KEYS = ['fields', 'imageFields', 'negativeLabels', 'notExhaustiveLabels'] as const;
