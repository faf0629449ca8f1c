import type { CommonOptions } from './common-options.js';
import type detr from './detr.js';
import type identity from './identity.js';
import type lsj from './lsj.js';
import type maskRcnn from './mask-rcnn.js';
import type multiCrop from './multi-crop.js';
import type { RecipeName } from './names.js';
import type retinanet from './retinanet.js';
import type rtDetr from './rt-detr.js';
import type semantic from './semantic.js';
import type ssd from './ssd.js';
import type yolact from './yolact.js';
import type yolo from './yolo.js';

interface Recipes {
  identity: typeof identity;
  'mask-rcnn': typeof maskRcnn;
  lsj: typeof lsj;
  yolact: typeof yolact;
  retinanet: typeof retinanet;
  'multi-crop': typeof multiCrop;
  ssd: typeof ssd;
  detr: typeof detr;
  yolo: typeof yolo;
  'rt-detr': typeof rtDetr;
  semantic: typeof semantic;
}

type Optional<Options> = { readonly [Key in keyof Options]?: Options[Key] | null };

/** What a recipe takes as its `options`. */
export type RecipeOptions<Name extends RecipeName> = Optional<Recipes[Name]['defaults'] & CommonOptions>;
