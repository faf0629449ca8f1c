const [SPACE, POINT, ZERO] = [' ', '.', '0'].map((character) => character.charCodeAt(0));

/** Up to this many digits, a whole number and a power of ten are exact, so their quotient is rounded as `Number` does. */
const EXACT_DIGITS = 15;

/**
 * The numbers of a line as nearly all tools write it: digits with at most one point, between single spaces. Undefined
 * for any other line. Splitting it into words would take most of the time that a dataset of polygons needs to open.
 */
export function plainNumbers(line: string): number[] | undefined {
  const numbers: number[] = [];
  for (let start = 0, at = 0; start <= line.length; start = ++at) {
    let whole = 0;
    let scale = 0;
    let digits = 0;
    for (; at < line.length; at++) {
      const code = line.charCodeAt(at);
      if (code >= ZERO && code <= ZERO + 9) {
        whole = whole * 10 + (code - ZERO);
        scale *= 10;
        digits++;
      } else if (code === SPACE) break;
      else if (code === POINT && scale === 0) scale = 1;
      else return undefined;
    }
    if (digits === 0) return undefined;
    const number = digits <= EXACT_DIGITS ? whole / (scale || 1) : Number(line.slice(start, at));
    if (!Number.isFinite(number)) return undefined;
    numbers.push(number);
  }
  return numbers;
}
