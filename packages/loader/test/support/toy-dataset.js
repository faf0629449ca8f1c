import { createSample, MasklineError } from '@maskline/core';

/**
 * Images named 0.jpg, 1.jpg and so on. Every third is a portrait. `bad` ones fail in `get`, `empty` ones have no
 * instances, and `rare` ones have label 1. With `shared: false`, workers must ask the main thread.
 */
export function attachDataset(data) {
  const { length, bad = [], empty = [], rare = [], shared = true } = data;
  const summary = (index) => ({
    imageId: index,
    file: `${index}.jpg`,
    width: 4,
    height: index % 3 === 0 ? 6 : 2,
    labels: empty.includes(index) ? [] : [rare.includes(index) ? 1 : 0],
  });
  return {
    length,
    categories: [0, 1].map((id) => ({ id, name: `class ${id}` })),
    fingerprint: `toy ${length}`,
    summary,
    get(index) {
      const { imageId, file, width, height, labels } = summary(index);
      if (bad.includes(index)) throw new MasklineError('BAD_BOX', 'a bad box', { annotationId: 2n ** 60n, actual: 3 });
      const instances = labels.map((label) => ({ label, box: [0, 0, 1, 1] }));
      return createSample({ imageId, picture: { kind: 'encoded', file, width, height }, instances });
    },
    shared: shared ? { module: import.meta.url, data } : undefined,
  };
}
