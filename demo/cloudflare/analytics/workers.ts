import type { Account } from '../account/account.ts';
import { WORKERS } from '../account/apps.ts';
import { between } from '../../synthetic/random.ts';
import { timeline, type Sample, type Window } from './timeline.ts';

/** A sample of Worker invocations. GraphQL reports its `count` as `sum.requests`. */
export interface WorkerRow extends Sample {
  scriptName: string;
  status: string;
  errors: number;
  subrequests: number;
  /** The CPU time of a single request, in microseconds. */
  cpuTime: number;
}

const read = timeline<WorkerRow>('workers', ({ time, count }, random, scriptName) => {
  const failed = random() < 0.03;
  return {
    time,
    count,
    scriptName,
    status: failed ? 'scriptThrewException' : 'success',
    errors: failed ? count : 0,
    subrequests: count * between(random, 0, 2),
    cpuTime: between(random, 400, 9000),
  };
});

export function workerRows({ id }: Account, window: Window): Readonly<WorkerRow>[] {
  return WORKERS.flatMap((name, index) =>
    read({ id: `${id}/${name}`, name, eventsPerHour: 20_000 / 6 ** index, samplesPerHour: 12 }, window),
  );
}
