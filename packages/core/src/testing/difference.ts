/** The path to the first place where two pieces of plain data differ, such as `.instances[2].box[0]`. */
export function firstDifference(a: unknown, b: unknown): string | undefined {
  if (Object.is(a, b)) return undefined;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return '';
  if (a instanceof Map && b instanceof Map) return firstDifference([...a], [...b]);
  if (isList(a) && isList(b)) {
    if (a.length !== b.length) return '.length';
    if (a instanceof Uint8Array && b instanceof Uint8Array) return firstByte(a, b);
    for (let index = 0; index < a.length; index++) {
      const below = a[index] === b[index] ? undefined : firstDifference(a[index], b[index]);
      if (below !== undefined) return `[${index}]${below}`;
    }
    return undefined;
  }
  for (const key of Object.keys(a).concat(Object.keys(b).filter((key) => !Object.hasOwn(a, key)))) {
    const below = firstDifference(Reflect.get(a, key), Reflect.get(b, key));
    if (below !== undefined) return `.${key}${below}`;
  }
  return undefined;
}

/** Pixels are most of what is compared, and a loop that meets only bytes is many times faster. */
function firstByte(a: Uint8Array, b: Uint8Array): string | undefined {
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return `[${index}]`;
  return undefined;
}

function isList(value: object): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}
