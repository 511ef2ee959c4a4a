// Defines what a source is, and exports the parts that sources are built from. Each source implements these types in
// its own folder under `libs/sources`. The gate and the services use only the types. Read `source.ts` first, then
// `run.ts`.

// The contract.
export {
  Planned,
  type Action,
  type Change,
  type ChangeKind,
  type Inspection,
  type Operation,
  type Receipt,
  type SendResult,
  type Sharing,
  type UndoArgs,
  type Writer,
} from './change.ts';
export { fault, ok, unproven, warning, type CheckOptions, type Finding, type Findings } from './check.ts';
export type {
  CommandConversation,
  ConversationHooks,
  LastAnswer,
  Paste,
  SourceCommand,
  TriageWording,
} from './conversation.ts';
export { defaultScope, exampleIn, subjectsOf } from './source.ts';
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
  SnapshotUse,
} from './source.ts';
export {
  defineRecipe,
  parseParams,
  presetsOf,
  requireRecipe,
  type ChangeRecipe,
  type ExportRecipe,
  type Recipe,
  type RecipeResult,
} from './recipe.ts';
export type { Others, Runbook } from './others.ts';
export type { Run, CallClass } from './run.ts';

// The timeline of what changed, and the report of all that happened.
export type { Timeline, TimelineEntry, TimelineSearch } from './timeline/entry.ts';
export { eventOfSignal, eventsOfChanges, oldestFirst, type TimelineEvent } from './timeline/event.ts';
export { entryOfWrite, OPSGATE, type Mitigation, type OwnWrite } from './timeline/own-write.ts';
export { presentTimeline } from './timeline/present.ts';
export { nearestFirst, sayChange, sayDistance, sayWho, timelineTable } from './timeline/onset.ts';

// Parts for any reader.
export { epochSeconds, isoFromMillis, isoFromNanos, isoFromSeconds } from './instants.ts';
export {
  defineFunction,
  limitOption,
  malformed,
  QueryText,
  windowOptions,
  type ProgramFunction,
} from './reader/arguments.ts';
export { checkByListing } from './reader/check.ts';
export { listNames } from './reader/description.ts';
export { invalidSettings, timeout, tooLarge, unauthorized, unreachable } from './reader/failures.ts';
export { connectHttp, type HttpClient } from './reader/http.ts';
export { httpVariables } from './reader/http-settings.ts';
export { capItems, noteCut, noteEmpty, type ValueList } from './reader/notices.ts';
export { defineReader, type AllInstances } from './reader/reader.ts';
export { createClientFactory, loadLimits, type InstanceClient } from './reader/client.ts';

// Parts for Prometheus, Loki and Tempo, which are queried over a window of time and can be opened in Grafana.
export { connectTelemetry, type TelemetryClient } from './telemetry/client.ts';
export type { Dialect } from './telemetry/evaluate.ts';
export { instantQuery } from './telemetry/instant.ts';
export { labelQueries, toValueList } from './telemetry/labels.ts';
export { rangeQuery } from './telemetry/range.ts';
export { Labels, reportWarnings, replySchema } from './telemetry/reply.ts';
export { telemetryPolicy, telemetryReferences, telemetryVariables } from './telemetry/settings.ts';
export { cappedWindow } from './telemetry/window.ts';

// Forms: the list reader.
export { readList, readListWithMatches, type ListData, type Match } from './forms/list/index.ts';
export {
  defineResource,
  type Fetched,
  type FieldValue,
  type ListedField,
  type ListedResource,
} from './forms/things.ts';

// Forms: reports.
export { defineReport, type ReadableReport } from './forms/report.ts';
export { capitalize } from './forms/words.ts';

// Forms: the measure reader.
export * from './forms/measure/index.ts';

// The examination behind a first look.
export * from './first-look/index.ts';
