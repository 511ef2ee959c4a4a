// The examination behind a first look: is anything unusual, since when, and where? A source declares its symptoms and
// gives stores (symptom.ts). Each is read beside other days (frame.ts, series.ts) and judged (usual.ts, judge.ts). The
// worst are drilled into (echoes.ts, locate.ts, details.ts, exact.ts). onset.ts and drill-down.ts are pure functions over counts.
export { drillDown, type Cause, type DrillOptions, type FetchTotals } from './drill-down.ts';
export type { Amounts, Counts, Totals } from './drill-step.ts';
export { eventsOfLook } from './events.ts';
export { examineMembers } from './examination.ts';
export type { Examination, Finding as SymptomFinding, MemberState, Slice, SymptomState } from './finding.ts';
export { localise, type Leaf } from './leaves.ts';
export { findDepartures, type Departure, type OnsetOptions } from './onset.ts';
export type { Examinable, Symptom } from './symptom.ts';
export { isJudged } from './verdict.ts';
export { LOOK_BACK_HOURS, presentFirstLook } from './present.ts';
