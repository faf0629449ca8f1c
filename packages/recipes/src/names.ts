export const RECIPE_NAMES = [
  'identity',
  'mask-rcnn',
  'lsj',
  'yolact',
  'retinanet',
  'multi-crop',
  'ssd',
  'detr',
  'yolo',
  'rt-detr',
  'semantic',
] as const;

export type RecipeName = (typeof RECIPE_NAMES)[number];
