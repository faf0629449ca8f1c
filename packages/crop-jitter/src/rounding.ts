/** Python's `round`, for numbers from 0: a half goes to the even neighbour. */
export function roundHalfEven(value: number): number {
  return value % 2 === 0.5 ? Math.floor(value) : Math.round(value);
}
