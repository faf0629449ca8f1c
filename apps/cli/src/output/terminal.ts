/** Shows control characters and direction overrides as escapes, so that a name in a file cannot act on a display. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Cs}\p{Bidi_Control}\p{Noncharacter_Code_Point}]/gu,
    (character) => `\\u${character.codePointAt(0)?.toString(16).padStart(4, '0')}`,
  );
}

const joinLines = (lines: readonly string[]): string => lines.map((line) => `${printable(line)}\n`).join('');

/** Messages, on stderr. */
export function say(...lines: readonly string[]): void {
  process.stderr.write(joinLines(lines));
}

/** A command's result, on stdout. */
export function print(...lines: readonly string[]): void {
  process.stdout.write(joinLines(lines));
}

export const showNumber = (value: number, decimals = 0): string =>
  value.toLocaleString('en-US', { minimumFractionDigits: decimals, maximumFractionDigits: decimals });

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${showNumber(count)} ${count === 1 ? one : many}`;

/** Indented rows of a name and a value, with the values in one column. */
export function aligned(rows: readonly (readonly [string, string])[]): string[] {
  const width = rows.reduce((widest, [name]) => Math.max(widest, name.length), 0);
  return rows.map(([name, value]) => `  ${name.padEnd(width)}  ${value}`);
}
