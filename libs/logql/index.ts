// A LogQL engine and Loki's HTTP API over any store of log lines. The audit service uses it so that Grafana can query
// the audit log, and the demo uses it to simulate Loki.
//
// syntax/ parses a query, engine/ runs it on a `LogStore` (store.ts), and api/ reads Loki's requests and writes its
// replies.
export { answerLoki, type LokiCall, type LokiReply } from './api/answer.ts';
export { lokiApi } from './api/plugin.ts';
export { createMemoryStore } from './memory-store.ts';
export type { LogEntry, Labels, LogStore, Measure, Scan, TimeSpan, Total } from './store.ts';
export { parseQuery } from './syntax/parse.ts';
