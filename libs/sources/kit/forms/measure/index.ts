// The measure reader, which answers any form about a dataset of any source. A source declares its measures and gives a
// store that answers plain queries (dataset.ts). The reader works out which amounts a form needs (plan.ts), reads and
// merges them (read.ts, tally.ts), chooses the groups (groups.ts, rank.ts), and says the result (present.ts, data.ts).
export { measureData, measureRows, type MeasureData, type MeasureEntry } from './data.ts';
export type {
  ComputedMeasure,
  MeasuredDataset,
  MeasuredField,
  Page as MeasurePage,
  Query as MeasureQuery,
  Row as MeasureRow,
  Store as MeasureStore,
  Term,
} from './dataset.ts';
export { grainMinutes } from './intervals.ts';
export { batchesOf, planMeasure, termsOf, unanswerable, withoutBlindSpots, type Plan as MeasurePlan } from './plan.ts';
export { presentMeasure } from './present.ts';
export { readMeasure, type Measured } from './read.ts';
export { isEmpty as isEmptyMeasure } from './shape.ts';
