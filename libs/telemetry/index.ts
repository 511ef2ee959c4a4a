export { connectTelemetry } from './connect.ts';
export type { TelemetryVisit } from './connect.ts';
export { labelQueries, valueList } from './labels.ts';
export type { Dialect } from './dialect.ts';
export { instantQuery } from './instant.ts';
export { rangeQuery } from './range.ts';
export { Labels, passWarnings, replyOf } from './reply.ts';
export { telemetryPolicy, telemetryReferences, telemetryVariables } from './settings.ts';
export { secondsOf, windowOf } from './window.ts';
