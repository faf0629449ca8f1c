import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { apiReport, REPORT_FOLDER } from '../scripts/api-report.js';

const ADVICE = 'The public API has changed. If that breaks no user, run `npm run api:update` and commit api/';
const report = await apiReport();

it('has a report for each entry point, and no other', () => {
  expect(readdirSync(REPORT_FOLDER).sort(), ADVICE).toEqual(Object.keys(report).sort());
});

it.each(Object.keys(report))('matches api/%s', (name) => {
  expect(report[name], ADVICE).toBe(readFileSync(join(REPORT_FOLDER, name), 'utf8'));
});
