import { FOR_MS, LEVELS, type Trial } from './trials.ts';

/** The least share of timed changes that must be applied. If none were, every other check would pass. */
const MIN_APPLIED = 1 / 2;

const label = ({ kind, zone, episode }: Trial): string => `${kind} in ${zone}, through ${episode}`;
const wasApplied = ({ writes }: Trial): boolean => writes.some(({ after }) => after);
export const liftingsOf = ({ writes }: Trial): Trial['writes'] => writes.filter(({ after }) => !after);

/** What is promised of a change with a time limit. Each check yields one line for each violation. */
export const TIMED_CHECKS = {
  *'lifted exactly once, or people are told'(trials: Trial[]): Iterable<string> {
    for (const trial of trials.filter(wasApplied)) {
      if (liftingsOf(trial).some(({ before }) => !before)) yield `${label(trial)}: lifted when it was not in force`;
      // Every trouble of a run ends, so only someone else's edit is a reason not to lift.
      if (trial.isInForce) yield `${label(trial)}: still in force`;
      if (trial.level !== LEVELS[trial.isEdited ? 'edited' : 'original'])
        yield `${label(trial)}: its level is ${String(trial.level)}`;

      const news = trial.isEdited ? 'not_lifted' : 'lifted';
      const applied = trial.requests.filter(({ status }) => status === 'applied');
      const isTold = ({ notices }: Trial['requests'][number]): boolean => notices.includes(news);
      if (!applied.every(isTold) || !trial.requests.some(isTold)) yield `${label(trial)}: nobody heard ${news}`;
    }
  },

  *'not lifted early'(trials: Trial[]): Iterable<string> {
    for (const trial of trials) {
      const liftedAt = liftingsOf(trial).at(-1)?.at ?? Infinity;
      if (trial.requests.some(({ status, clickedAt }) => status === 'applied' && liftedAt < clickedAt + FOR_MS))
        yield `${label(trial)}: lifted before its time`;
    }
  },

  *'enough timed changes applied'(trials: Trial[]): Iterable<string> {
    for (const [episode, all] of Map.groupBy(trials, (trial) => trial.episode)) {
      const count = all.filter(wasApplied).length;
      if (count < all.length * MIN_APPLIED) yield `only ${count} of ${all.length} were applied before ${episode}`;
    }
  },
};
