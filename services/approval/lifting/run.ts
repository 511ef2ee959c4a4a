// Starts the timers of timed changes, and the metric that shows when they fall behind.
import { readActiveChanges } from '#libs/changes';
import type { Service } from '#libs/runtime';
import type { ApplyingDeps } from '../applying/execution.ts';
import { onNewsDue, type NewsDeps } from '../notices/news.ts';
import { onChangeDue } from './timer.ts';

/** A lifting starts within this long of its time. */
const ON_TIME_MS = 5_000;

/** Returns a function that stops the timers. */
export function runTimedChanges(service: Service, deps: ApplyingDeps & NewsDeps): () => void {
  const { redis, metrics, now, log, timings } = service;
  const sealer = service.sealer('active');
  metrics.gauge(
    'overdue_liftings',
    'Timed changes that still stand after their end. Every replica reports all.',
    async () => {
      const { changes, unread } = await readActiveChanges(redis, sealer);
      return unread + changes.filter(({ endsAt }) => Date.parse(endsAt) + ON_TIME_MS < now()).length;
    },
  );

  const common = { everyMs: timings.approval.timersMs, sideBySide: true, now, log };
  const stops = [
    deps.timed.timers.run({ ...common, fire: (id, stopping) => onChangeDue(deps, id, stopping) }),
    deps.news.timers.run({ ...common, fire: (planId) => onNewsDue(deps, planId) }),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}
