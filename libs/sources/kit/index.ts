// What a source is, and the parts that sources are built from. A source implements these types in its own folder
// beside this one. The gate and the services work with the types alone.
export {
  Planned,
  SEND_TIMEOUT_MS,
  type Action,
  type Change,
  type Inspection,
  type Operation,
  type Receipt,
  type Sent,
  type Undoing,
  type Writer,
} from './change.ts';
export { fault, ok, unproven, warning, type CheckOptions, type Finding, type Findings } from './check.ts';
export type {
  Catalog,
  Changes,
  Source,
  PlanReview,
  AskModelAbout,
  Instance,
  Knowledge,
  Reader,
  ReaderOptions,
  Session,
} from './source.ts';
export { Expression, limit, malformed, takes, windowOptions } from './reader/arguments.ts';
export { checkByListing } from './reader/check.ts';
export { listing } from './reader/description.ts';
export { timeout, tooLarge, unauthorized, unreachable } from './reader/failures.ts';
export { capped, noteCut, noteEmpty, type ValueList } from './reader/notices.ts';
export { loadLimits } from './reader/load-limits.ts';
export { defineReader, type Fleet } from './reader/reader.ts';
export { createVisits, type Visit } from './reader/client.ts';
export { defineRecipe, type ChangeRecipe, type Recipe, type RecipeOutcome } from './recipe.ts';
export type { Run, CallClass } from './run.ts';
export { defaultScope, exampleIn } from './scope.ts';
export { connectTelemetry, type TelemetryVisit } from './telemetry/client.ts';
export type { Dialect } from './telemetry/dialect.ts';
export { instantQuery } from './telemetry/instant.ts';
export { labelQueries, valueList } from './telemetry/labels.ts';
export { rangeQuery } from './telemetry/range.ts';
export { Labels, passWarnings, replyOf } from './telemetry/reply.ts';
export { telemetryPolicy, telemetryReferences, telemetryVariables } from './telemetry/settings.ts';
export { secondsOf, windowOf } from './telemetry/window.ts';
