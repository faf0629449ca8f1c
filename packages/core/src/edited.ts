/**
 * As `{ ...original, ...changes }`, for records that are copied many times a sample. V8 gives each spread's copy a
 * hidden class of its own, so after a few generations every copy and every read takes the slow path.
 */
export const edited = <T extends object>(original: T, changes: Partial<T>): T => Object.assign({}, original, changes);
