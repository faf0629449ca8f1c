import { withSlashes } from '../file-names.js';
import type { DatasetFormat } from '../options.js';

/** The label files of one tool. */
export interface LabelKind {
  /** Completes "the file is". */
  readonly name: string;
  readonly wayOut: string;
  /** Set if there is a reader for it, which did not find the file where it lies. */
  readonly format?: DatasetFormat;
  /** Set if it is read once its format is named. */
  readonly onRequest?: boolean;
  /** The end of the file's path, with forward slashes. */
  readonly path: RegExp;
  /** What the start of the file must hold. */
  readonly signs: readonly RegExp[];
}

const JSON_FILE = /\.json$/i;
const TEXT_FILE = /\.txt$/i;
const TABLE_FILE = /\.[ct]sv$/i;
const NUMBER = String.raw`[-+]?(?:\d{1,20}(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?`;
const IMAGE = String.raw`\.(?:jpe?g|png|bmp|tiff?|webp)`;

const key = (name: string): RegExp => new RegExp(`"(?:${name})"\\s*:`);
const numbers = (count: number | string, gap = '[ \\t]+'): string => `(?:${gap}${NUMBER}){${count}}`;
const line = (pattern: string): RegExp => new RegExp(`^${pattern}[ \\t]*\\r?$`, 'im');

const EXPORT = 'export it as COCO, YOLO or Pascal VOC';
const AS_CLASS_MAPS = "open the maps with `format: 'class-maps'`";
const kind = (name: string, path: RegExp, signs: RegExp[], wayOut = EXPORT): LabelKind => ({
  name,
  path,
  signs,
  wayOut,
});

/** For a format that is worked out where its files are all that a folder holds. */
const readAs = (format: DatasetFormat, name: string, path: RegExp, signs: RegExp[]): LabelKind => ({
  ...kind(name, path, signs, `open its folder with \`format: '${format}'\``),
  onRequest: true,
});

export const LABELME = readAs('labelme', 'a LabelMe file', JSON_FILE, [key('shapes|imageData')]);
export const CVAT = readAs('cvat', 'a CVAT XML file', /\.xml$/i, [/<annotations[\s>]/]);
export const VIA = kind('a VGG Image Annotator project', JSON_FILE, [key('_via_img_metadata|shape_attributes')]);
export const CREATE_ML = kind('a CreateML file', JSON_FILE, [/^\[/, key('image|imagefilename'), key('annotations?')]);
export const LABEL_STUDIO = kind("Label Studio's own JSON", JSON_FILE, [/^\[/, key('from_name|original_width|data')]);
export const VIDEO = kind(
  'a video dataset, with masks that span frames',
  JSON_FILE,
  [key('masklet|video_id')],
  'export its frames as images with COCO instances',
);
export const PANOPTIC: LabelKind = {
  ...kind('a COCO panoptic file', JSON_FILE, [key('segments_info')], "open it with `format: 'panoptic'`"),
  onRequest: true,
};
export const RESULTS = kind(
  "a COCO results list: a model's predictions, with no images",
  JSON_FILE,
  [/^\[/, key('image_id'), key('score')],
  'open the ground truth',
);
/** An image and its annotations, as in SA-1B, or the bare list that the model's mask generator gives. */
export const SEGMENT_ANYTHING = readAs('segment-anything', 'a Segment Anything file', JSON_FILE, [
  /^(?:\{(?=.*"image"\s*:\s*\{).*"annotations"|\[.*"predicted_iou")\s*:/s,
]);
export const COCO: LabelKind = {
  ...kind('a COCO file', JSON_FILE, [/^\{/, /"(images|annotations|categories)"\s*:\s*\[/], 'open that file'),
  format: 'coco',
};
export const VOC: LabelKind = {
  ...kind(
    'a Pascal VOC file',
    /\.xml$/i,
    [/<(\w+:)?annotation[\s>/]/],
    "open its folder with `format: 'voc'` and `images`",
  ),
  format: 'voc',
};

/** The first that fits names a file. */
export const LABEL_KINDS: readonly LabelKind[] = [
  LABELME,
  VIA,
  RESULTS,
  LABEL_STUDIO,
  CREATE_ML,
  VIDEO,
  PANOPTIC,
  SEGMENT_ANYTHING,
  kind('a Supervisely file', JSON_FILE, [key('classTitle')]),
  kind('a Cityscapes polygon file', JSON_FILE, [key('imgHeight'), key('objects')]),
  kind('a BDD100K or Scalabel file', JSON_FILE, [key('box2d|poly2d')]),
  kind('a Datumaro file', JSON_FILE, [key('items'), key('dm_format_version|label_id')]),
  kind('a VoTT file', JSON_FILE, [key('asset'), key('regions')]),
  kind('a Darwin file', JSON_FILE, [key('item'), key('slots')]),
  COCO,
  kind('boxes in JSON Lines', /\.(jsonl|ndjson|odgt|manifest)$/i, [key('b?box(es)?|bounding_box|gtboxes|annotations')]),
  CVAT,
  kind("dlib's XML", /\.xml$/i, [/<dataset[\s>]/, /<box\s/]),
  VOC,
  kind('a TFRecord file', /\.(tfrecords?|record)$/i, []),
  kind('a CSV table of boxes', TABLE_FILE, [/^.*\b(x_?min|bbox\w*|region_shape_attributes)\b/i]),
  kind('a CSV table of boxes', TABLE_FILE, [/^.*\b(x1?|left)\b.*\b(y1?|top)\b.*\b(x2|w|width|right)\b/i]),
  kind('a CSV table of boxes', TABLE_FILE, [new RegExp(`^[^,\\n]*${IMAGE}"?${numbers(4, ' ?[,;\\t] ?')}`, 'i')]),
  kind('a CSV table of masks', TABLE_FILE, [/^.*\b(EncodedPixels|rle(_mask)?)\b/i]),
  { ...kind('the list of classes of class maps', TABLE_FILE, [/^Pixel Value/i], AS_CLASS_MAPS), onRequest: true },
  { ...kind('a class map', /\/(SegmentationClass|masks?|gtFine)\/[^/]*\.png$/i, [], AS_CLASS_MAPS), onRequest: true },
  {
    ...kind('a DOTA file (YOLO OBB to Roboflow)', TEXT_FILE, [line(`${NUMBER}${numbers(7)}[ \\t]+[^\\d\\s.+-].*`)]),
    wayOut: "open its folder with `format: 'dota'`",
    format: 'dota',
    onRequest: true,
  },
  kind('a KITTI file', TEXT_FILE, [line(`[a-z]\\S*${numbers('14,15')}`)]),
  kind('a VisDrone or MOT file', TEXT_FILE, [line(`\\d+${numbers('7,9', ', ?')},?`)]),
  kind('an ICDAR file', TEXT_FILE, [line(`\\d+${numbers(7, ', ?')},.+`)]),
  kind('a list of boxes for Keras YOLO', TEXT_FILE, [new RegExp(`${IMAGE} \\d+${numbers(4, ',')}`, 'i')]),
  kind('a WIDER FACE file', TEXT_FILE, [new RegExp(`${IMAGE}\\r?\\n\\d+\\r?\\n\\d+${numbers(3)}`, 'i')]),
  kind("an Open Images toolkit's file", TEXT_FILE, [
    new RegExp(`^[a-z][a-z_ ]{0,40}[a-z]${numbers(4)}\\s*?(\\n|$)`, 'i'),
  ]),
  {
    ...kind('a YOLO label file', TEXT_FILE, [line(`\\d+(?:[ \\t]+[01]?\\.\\d+){2}${numbers('2,')}`)]),
    wayOut: "give it its image's name, and put it beside the image or under labels in place of images",
    format: 'yolo',
  },
];

export const fits = ({ signs }: LabelKind, head: string): boolean => signs.every((sign) => sign.test(head));

export const kindsFor = (file: string): LabelKind[] => LABEL_KINDS.filter(({ path }) => path.test(withSlashes(file)));
