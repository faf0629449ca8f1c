import { moveCorners, reachesInto } from './corners.js';
import { countDrop } from './drops.js';
import { edited } from './edited.js';
import { type Box, boxArea, clipBox, hasExtent } from './geometry.js';
import type { Instance } from './instance.js';
import { moveKeypoints } from './keypoints.js';
import type { Movement } from './movement.js';
import type { Tally } from './tally.js';
import { shareLeft } from './visibility.js';

/** The rules that `place` and `warp` share: what is cut, what is dropped, and for which reason. */
export function moveInstances(instances: readonly Instance[], movement: Movement, tally: Tally): Instance[] {
  const kept: Instance[] = [];
  for (const instance of instances) {
    const moved = movement.box(instance.box);
    const box: Box = moved ? clipBox(moved.uncut, movement.size) : [0, 0, 0, 0];
    if (!moved || !hasExtent(box)) {
      countDrop(tally, instance, hasExtent(moved?.uncut ?? instance.box) ? 'outside' : 'empty-box');
      continue;
    }
    const corners = instance.corners && moveCorners(instance.corners, movement);
    // Where there is a mask, settling finds out what is gone.
    if (corners && !instance.mask && !reachesInto(corners, box)) {
      countDrop(tally, instance, 'outside');
      continue;
    }
    const ofCorners = (moved.reached * boxArea(box)) / boxArea(moved.uncut);
    kept.push(
      edited(instance, {
        box,
        visibility: instance.visibility * shareLeft(instance, ofCorners, movement),
        mask: instance.mask && movement.mask(instance.mask, instance),
        corners,
        keypoints: moveKeypoints(instance, movement, tally),
      }),
    );
  }
  return kept;
}
