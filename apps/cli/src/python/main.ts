// The process that the Python client starts. Replies go to the descriptor that the first argument names.
import { serve } from '@maskline/serve';
import { inPython } from '../languages/python.js';
import { resolveDataset } from '../resolve-dataset.js';
import { resolvePipeline } from '../resolve-pipeline.js';
import { tuneV8 } from '../tune-v8.js';
import { inDatasetKeywords } from './dataset-keywords.js';

tuneV8();
serve(Number(process.argv[2]), { resolveDataset, resolvePipeline }, inPython, inDatasetKeywords);
