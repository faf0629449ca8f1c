import { medianRate, type Result, rounded } from './results.js';

const [WIDTH, BARS_LEFT, LONGEST_BAR, LINE] = [800, 330, 420, 19];

/** An SVG bar chart of the charted workloads. */
export function chart(results: readonly Result[]): string {
  const groups = new Map<string, Map<string, number>>();
  for (const { workload, against, ourTurns, theirTurns } of results.filter(({ charted }) => charted)) {
    const bars = groups.get(workload) ?? new Map([['Maskline', medianRate(ourTurns)]]);
    groups.set(workload, bars.set(against, medianRate(theirTurns)));
  }
  const fastest = Math.max(...[...groups.values()].flatMap((bars) => [...bars.values()]));
  const shapes = [`<text x="${BARS_LEFT}" y="24" font-weight="bold">Images a second</text>`];
  let y = 36;
  for (const [workload, bars] of groups) {
    shapes.push(`<text x="12" y="${y + 12}" font-weight="bold">${workload}</text>`);
    for (const [name, rate] of bars) {
      const length = Math.round((LONGEST_BAR * rate) / fastest);
      const color = name === 'Maskline' ? '#1f6feb' : '#a8b1bb';
      shapes.push(
        `<text x="${BARS_LEFT - 8}" y="${y + 12}" text-anchor="end">${name}</text>`,
        `<rect x="${BARS_LEFT}" y="${y}" width="${length}" height="${LINE - 4}" fill="${color}"/>`,
        `<text x="${BARS_LEFT + length + 6}" y="${y + 12}">${rounded(rate)}</text>`,
      );
      y += LINE;
    }
    y += LINE / 2;
  }
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${y}" font-family="sans-serif" font-size="12">`,
    `<rect width="100%" height="100%" fill="white"/>`,
    ...shapes,
    '</svg>\n',
  ].join('\n');
}
