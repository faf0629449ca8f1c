// Writes the same objects as YOLO boxes, YOLO polygons and Pascal VOC, with one label file for each image.
import { linkSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRandom, type Random, type Size } from '@maskline/core';
import { encodeImage } from '@maskline/pixels';

export const LAYOUTS = ['yolo-boxes', 'yolo-polygons', 'voc'] as const;

const CLASSES = Array.from({ length: 20 }, (_, id) => `class${id}`);
const MOST_OBJECTS = 9;
const SIZES: Size[] = [
  { width: 640, height: 480 },
  { width: 640, height: 427 },
  { width: 480, height: 640 },
  { width: 500, height: 375 },
];
/** Images are hard links, to save space. File systems limit how many one file may have. */
const LINKS_TO_A_FILE = 300;

/** The centre and the size are fractions of the image. */
interface Thing extends Size {
  readonly label: number;
  readonly x: number;
  readonly y: number;
}

const whole = (random: Random, below: number): number => Math.floor(random.between(0, below));

function thing(random: Random): Thing {
  const [width, height] = [random.between(0.05, 0.6), random.between(0.05, 0.6)];
  const [x, y] = [width, height].map((side) => random.between(side / 2, 1 - side / 2));
  return { label: whole(random, CLASSES.length), x, y, width, height };
}

const yoloLine = (label: number, values: number[]): string =>
  `${label} ${values.map((value) => value.toFixed(6)).join(' ')}\n`;

const boxLine = ({ label, x, y, width, height }: Thing): string => yoloLine(label, [x, y, width, height]);

function polygonLine({ label, x, y, width, height }: Thing, random: Random): string {
  const length = 6 + whole(random, 30);
  const points = Array.from({ length }, (_, vertex) => {
    const angle = (2 * Math.PI * vertex) / length;
    return [x + (width / 2) * Math.cos(angle), y + (height / 2) * Math.sin(angle)];
  });
  return yoloLine(label, points.flat());
}

/** As labelImg writes it. */
function vocText(name: string, size: Size, things: readonly Thing[]): string {
  const objects = things.map(
    ({ label, x, y, width, height }) => `	<object>
		<name>${CLASSES[label]}</name>
		<pose>Unspecified</pose>
		<truncated>0</truncated>
		<difficult>0</difficult>
		<bndbox>
			<xmin>${Math.floor((x - width / 2) * size.width) + 1}</xmin>
			<ymin>${Math.floor((y - height / 2) * size.height) + 1}</ymin>
			<xmax>${Math.ceil((x + width / 2) * size.width)}</xmax>
			<ymax>${Math.ceil((y + height / 2) * size.height)}</ymax>
		</bndbox>
	</object>
`,
  );
  return `<annotation>
	<folder>JPEGImages</folder>
	<filename>${name}</filename>
	<source>
		<database>Unknown</database>
	</source>
	<size>
		<width>${size.width}</width>
		<height>${size.height}</height>
		<depth>3</depth>
	</size>
	<segmented>0</segmented>
${objects.join('')}</annotation>
`;
}

/** Noise, so that the file is about as large as a photo's. */
function photo({ width, height }: Size, format: 'jpeg' | 'png', random: Random): Promise<Uint8Array> {
  const data = Uint8Array.from({ length: width * height * 3 }, () => 96 + whole(random, 64));
  return encodeImage({ kind: 'raw', width, height, data }, { format });
}

/** Fills a folder for each of `LAYOUTS`. */
export async function generateDatasets(root: string, count: number, format: 'jpeg' | 'png'): Promise<void> {
  const random = createRandom(1);
  const folder = (...parts: string[]): string => {
    mkdirSync(join(root, ...parts), { recursive: true });
    return join(root, ...parts);
  };
  const yolo = ['yolo-boxes', 'yolo-polygons'];
  const imageFolders = [...yolo.map((layout) => folder(layout, 'images', 'train')), folder('voc', 'JPEGImages')];
  const [boxes, polygons] = yolo.map((layout) => folder(layout, 'labels', 'train'));
  const [annotations, sources] = [folder('voc', 'Annotations'), folder('sources')];
  for (const layout of yolo) {
    writeFileSync(join(root, layout, 'data.yaml'), `train: images/train\nnames: [${CLASSES.join(', ')}]\n`);
  }
  const photos = await Promise.all(SIZES.map((size) => photo(size, format, random)));

  for (let index = 0; index < count; index++) {
    const group = Math.floor(index / LINKS_TO_A_FILE);
    const source = join(sources, String(group));
    if (index % LINKS_TO_A_FILE === 0) writeFileSync(source, photos[group % SIZES.length]);
    const stem = String(index).padStart(12, '0');
    const name = `${stem}.${format === 'png' ? 'png' : 'jpg'}`;
    for (const images of imageFolders) linkSync(source, join(images, name));
    const things = Array.from({ length: 1 + whole(random, MOST_OBJECTS) }, () => thing(random));
    writeFileSync(join(boxes, `${stem}.txt`), things.map(boxLine).join(''));
    writeFileSync(join(polygons, `${stem}.txt`), things.map((each) => polygonLine(each, random)).join(''));
    writeFileSync(join(annotations, `${stem}.xml`), vocText(name, SIZES[group % SIZES.length], things));
  }
}
