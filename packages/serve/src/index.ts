export type { Reword } from './reword.js';
export { serve } from './serve.js';
export type { Resolvers } from './session.js';
