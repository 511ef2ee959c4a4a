// All that the command line may use of this service: `restore` ends the plans that a backup holds open.
export { currentCard, isDone } from './plan.ts';
export { createPlanStore } from './storage/store.ts';
