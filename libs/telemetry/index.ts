export { connectTelemetry } from './connect.ts';
export type { TelemetryVisit } from './connect.ts';
export { labelQueries, valueList } from './labels.ts';
export { instantQuery, rangeQuery } from './metrics.ts';
export type { Dialect } from './metrics.ts';
export { Labels, passWarnings, replyOf } from './reply.ts';
export { telemetryPolicy, telemetryReferences, telemetryVariables } from './settings.ts';
export { secondsOf, windowOf } from './window.ts';
