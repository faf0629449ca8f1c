import type { RecipeName } from './names.js';

/** Some checkpoints know version 1 of a recipe by the SHA-256 of its file, as commit 42f7c8b built it. */
export const VERSION_1_HASHES: Partial<Record<RecipeName, string>> = {
  identity: 'bcb247f122e1f1bebe281ed4c9fb5492326f730a7627d2a4940c965200ba151d',
  'mask-rcnn': '1a17f6f4b4a545b474f96443494cef889fbb2b26a1bb9f1bc33cfd2600c5db02',
  lsj: '3970ec70886bfa7098e478e5cc8f347218e695f0b04eb4f812b4e37c59aed2cc',
  yolact: '93fc9ecb54860915d5d58d7a8fb1a02a62d4a563eebe6d552d817b2f0554cf0c',
  retinanet: '17577218617308a5e0e6dd0a61d05fa3e0c3388823238dfd0039a82fce74fa54',
  'multi-crop': 'd83ffc993623849ba81191d4071f15b33b15043f1b9332a50e4761b42a000279',
  ssd: '4ff02edb3118c15fea7821d78040b92a6c76d695bbde0f2270f59e3fb31a0e04',
  detr: 'c55fbd6fedf9011b5829efe3894d1aaf0d78abf57a6cb40cb8f4255d4b2e55fa',
  yolo: 'df433b3044dc537f6bac7305e55cae58ae4c2076d78b467e4a4e8839426a2862',
};
