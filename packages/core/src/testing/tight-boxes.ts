import { type Box, type Matrix, moveBox, type Size } from '../geometry.js';
import type { Instance } from '../instance.js';
import type { Sample } from '../model.js';
import { isWarped } from '../warp-labels.js';
import { Footprint } from './footprint.js';
import type { Check } from './sample-checks.js';
import { boxOf, imageOf, originalOf, sampleOf } from './scenes.js';

/** Pixels, for rounding and soft edges. */
const SLACK = 2;

const isWithin = (box: Box, bound: Box): boolean =>
  box[0] >= bound[0] - SLACK && box[1] >= bound[1] - SLACK && box[2] <= bound[2] + SLACK && box[3] <= bound[3] + SLACK;

const touchesEdge = ([x1, y1, x2, y2]: Box, { width, height }: Size): boolean =>
  x1 === 0 || y1 === 0 || x2 === width || y2 === height;

/**
 * A turn, a crop or a cover leaves a box larger than what shows of its object. So a box is sound if it is
 * no larger than the original box, moved as its image was, or else if it fits the object's pixels.
 * A warp leaves no matrix, so there the whole box is repainted to see where it went, which tells only if it is uncut.
 */
export const tightBoxes: Check = async (harness, testCase) => {
  const outputs = await harness.run(sampleOf(testCase));
  for (const [index, output] of outputs.entries()) {
    for (const instance of output.instances) {
      const { id, box } = instance;
      const [original, matrix] = [originalOf(id), moveOf(instance, output)];
      const warped = isWarped(output.matrix);
      if (!original || !matrix || (!warped && isWithin(box, moveBox(matrix, original.box)))) continue;
      const highlight = warped ? boxOf(id) : id;
      const repainted = (await harness.run(sampleOf({ ...testCase, highlight }))).at(index) ?? output;
      const extent = new Footprint(await harness.render(output), await harness.render(repainted)).extent();
      if (extent && isWithin(box, extent)) continue;
      if (warped && (instance.visibility < 1 || (extent && touchesEdge(extent, output)))) continue;
      const shown = extent ? `its object covers only [${extent.join(', ')}]` : 'its object does not show';
      const advice = 'leave boxes to place, and make one move of several turns';
      return `in outputs[${index}], instance ${id} has the box [${box.map(Math.round).join(', ')}], but ${shown}; ${advice}`;
    }
  }
  return undefined;
};

/** From the instance's own image to the output. For a partner's bare box, only a mask of that partner can tell. */
function moveOf({ id, mask }: Instance, output: Sample): Matrix | undefined {
  if (mask) return mask.matrix;
  if (imageOf(id) === 0) return output.matrix;
  return output.instances.find((other) => other.mask && imageOf(other.id) === imageOf(id))?.mask?.matrix;
}
