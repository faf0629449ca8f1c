import { MasklineError } from '@maskline/core';
import { dataFault } from '../faults.js';
import { fits, kindsFor } from '../foreign/kinds.js';
import type { Draft, DraftImage } from '../store/draft.js';
import { readLines } from '../text-files.js';
import { type LineMeaning, MAX_CLASSES } from './layout.js';
import { readYoloLine } from './line.js';

/** Takes a split's label files, and at the end judges what only all of them can show. */
export class YoloLabels {
  private polygons = 0;
  private possiblePoses = 0;
  private firstPose?: string;
  /** Polygons are oriented boxes too, if every line is one of four points. */
  private areOriented = true;

  constructor(
    private readonly draft: Draft,
    private readonly meaning: LineMeaning,
  ) {}

  async add(image: DraftImage, file: string): Promise<void> {
    const { draft } = this;
    const imageId = image.id;
    let lines: string[];
    try {
      lines = await readLines(file);
    } catch (error) {
      return draft.rejectImage(image, dataFault(error, { imageId }));
    }
    const seen = new Set<string>();
    for (const [index, line] of lines.entries()) {
      if (line === '' || line.startsWith('#')) continue;
      if (seen.has(line)) {
        draft.findings.warn('REPEATED_LINE', `line ${index + 1} repeats an earlier one, and is left out`, { file });
        continue;
      }
      seen.add(line);
      try {
        this.addLine(image, line, file);
      } catch (error) {
        const { code, reason, expected, actual } = dataFault(error);
        const kind = kindsFor(file).find((each) => each.format !== 'yolo' && fits(each, line.slice(0, 1000)));
        const told = `line ${index + 1}: ${reason}${kind ? `; this looks like ${kind.name}${kind.format ? `; ${kind.wayOut}` : ''}` : ''}`;
        draft.rejectAnnotation(new MasklineError(code, told, { file, imageId, expected, actual }));
      }
    }
  }

  finish(): void {
    const { polygons, possiblePoses, firstPose } = this;
    if (!this.areOriented) this.draft.corners.clear();
    // A keypoint may lie outside its box, but few true polygons begin with a box around their other points.
    if (this.meaning.hasPolygons || possiblePoses === 0 || possiblePoses < 0.7 * polygons) return;
    const message = `${possiblePoses} of ${polygons} lines that are read as polygons may be a box followed by keypoints`;
    this.draft.findings.warn('POSE_OR_POLYGON', message, { file: firstPose }, possiblePoses);
  }

  private addLine(image: DraftImage, line: string, file: string): void {
    const { draft, meaning } = this;
    // An image that cannot be read is already an error, but its lines are still checked.
    const size = image.unreadable ? { width: 1, height: 1 } : image;
    const { classIndex, mayBePose, box, shape, keypoints } = readYoloLine(line, size, meaning.keypointShape);
    const classCount = meaning.categories?.length ?? MAX_CLASSES;
    if (classIndex >= classCount) {
      const reason = `the class is ${classIndex}, but classes run from 0 to ${classCount - 1}`;
      throw new MasklineError('UNKNOWN_CATEGORY', reason, { actual: classIndex });
    }
    if (shape) this.polygons++;
    if (mayBePose) [this.possiblePoses, this.firstPose] = [this.possiblePoses + 1, this.firstPose ?? file];
    const points = shape && !('counts' in shape) ? shape[0] : undefined;
    if (points?.length !== 8) this.areOriented = false;
    const corners = points && this.areOriented ? Array.from(points) : undefined;
    const annotation = { id: draft.annotationCount + 1, crowd: false, box, shape, keypoints, corners };
    draft.addAnnotation(image.id, classIndex, annotation, file);
  }
}
