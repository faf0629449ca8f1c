import assert from 'node:assert/strict';
import { test } from 'node:test';
import { applyTransform, createSample, seeded } from '@maskline/core';
import { checkTransform } from '@maskline/core/testing';
import { render } from '@maskline/pixels';
import { pipe } from 'rxjs';
import { sensorNoise, stretch } from '../src/index.js';

test('stretch passes the shared checks', () => checkTransform(() => stretch(), { render, strict: true }));
test('sensorNoise passes the shared checks', () => checkTransform(() => sensorNoise(), { render, strict: true }));

const grey = createSample({
  picture: { kind: 'raw', width: 10, height: 10, data: new Uint8Array(300).fill(100) },
  instances: [{ label: 0, box: [1, 2, 3, 4] }],
});

test('stretch widens the image and its boxes', async () => {
  const [wide] = await applyTransform(pipe(seeded(1), stretch({ range: [2, 2] })), grey);
  assert.equal(wide.width, 20);
  assert.deepEqual(wide.instances[0].box, [2, 2, 6, 4]);
});

test('sensorNoise moves levels both ways, within its bound', async () => {
  const [noisy] = await applyTransform(pipe(seeded(1), sensorNoise({ levels: 1 })), grey);
  assert.deepEqual(new Set((await render(noisy)).data), new Set([99, 100, 101]));
});
