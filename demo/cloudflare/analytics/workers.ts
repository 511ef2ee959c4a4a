import type { Account } from '../account/account.ts';
import { WORKERS } from '../account/apps.ts';
import { between, cycle } from '../../synthetic/random.ts';
import { timeline, type Sample, type Window } from './timeline.ts';
import { VISITORS } from './visitors.ts';

/** A sample of Worker invocations. GraphQL reports its `count` as `sum.requests`. */
export interface WorkerRow extends Sample {
  scriptName: string;
  status: string;
  errors: number;
  subrequests: number;
  /** The CPU time of a single request, in microseconds. */
  cpuTime: number;
  /** Likewise for the time from its start to its end. */
  wallTime: number;
  /** The CPU time of all of the sample's requests. */
  cpuTimeUs: number;
  coloCode: string;
}

const read = timeline<WorkerRow>('workers', ({ time, count }, random, { name: scriptName }) => {
  const failed = random() < 0.03;
  const subrequests = between(random, 0, 2);
  const cpuTime = between(random, 400, 9000);
  const failure = cpuTime > 8000 ? 'exceededResources' : 'scriptThrewException';
  return {
    time,
    count,
    scriptName,
    status: failed ? failure : 'success',
    errors: failed ? count : 0,
    subrequests: count * subrequests,
    cpuTime,
    wallTime: cpuTime * (1 + 12 * subrequests),
    cpuTimeUs: count * cpuTime,
    coloCode: cycle(VISITORS, cpuTime).colo,
  };
});

export function workerRows({ id }: Account, window: Window): Readonly<WorkerRow>[] {
  return WORKERS.flatMap((name, index) =>
    read({ id: `${id}/${name}`, name, eventsPerHour: 20_000 / 6 ** index, samplesPerHour: 12 }, window),
  );
}
