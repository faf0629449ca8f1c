export type { Reword } from './reword.js';
export { serve } from './serve.js';
export type { DrawRequest, Resolvers } from './session.js';
