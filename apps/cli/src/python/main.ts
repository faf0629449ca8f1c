// The process that the Python client starts. Replies go to the descriptor that the first argument names.
import { type Resolvers, serve } from '@maskline/serve';
import { inPython } from '../languages/python.js';
import { resolveDataset } from '../resolve-dataset.js';
import { resolvePipeline } from '../resolve-pipeline.js';
import { tuneV8 } from '../tune-v8.js';
import { inDatasetKeywords } from './dataset-keywords.js';

/** Loaded when it is first asked for, so that a loader starts no later. */
const draw: Resolvers['draw'] = async (request) => (await import('./show.js')).draw(request);

tuneV8();
serve(Number(process.argv[2]), { resolveDataset, resolvePipeline, draw }, inPython, inDatasetKeywords);
