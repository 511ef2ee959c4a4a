// All that the command line may use of this service: `restore` ends the plans that a backup holds open.
export { cardOf, isDone } from './plan.ts';
export { createStore } from './storage/store.ts';
