// The only parts of this service that the command line may use. `restore` uses them to end a backup's open plans.
export { currentCard, isDone } from './plan.ts';
export { createPlanStore } from './storage/store.ts';
export { CHANGE_PREFIX, reviveTimedChanges } from './timed/store.ts';
