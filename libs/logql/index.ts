export { answerLoki } from './api/answer.ts';
export type { LokiCall, LokiReply } from './api/answer.ts';
export { lokiApi } from './api/plugin.ts';
export { createMemoryStore } from './memory-store.ts';
export type { Entry, Labels, LogStore, Measure, Scan, Span, Total } from './store.ts';
export { parseQuery } from './syntax/parse.ts';
