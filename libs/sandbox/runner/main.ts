// The child process. It holds no secret, and exits when its channel to the parent closes.
import { createContext, Script } from 'node:vm';
import { READY, type Order, type RawReport } from '../protocol.ts';
import { createEngine } from './engine.ts';
import { Session } from './session.ts';

const engine = await createEngine(Number(process.argv[2]));
const sessions = new Map<number, Session>();
let spare = engine.instantiate();

const watched = createContext();
const callWork = new Script('work()');

/** A turn that never ends would hide the parent's death. Past the timeout this throws, which ends the process. */
function withinDeadline(deadlineMs: number, work: () => RawReport): RawReport {
  watched.work = work;
  return callWork.runInContext(watched, { timeout: Math.ceil(deadlineMs) + 1_000 }) as RawReport;
}

async function obey(order: Order): Promise<void> {
  if (order.kind === 'drop') return void sessions.delete(order.run);

  const session = order.start ? new Session(await spare, order.start) : sessions.get(order.run);
  if (session === undefined) throw new Error('A turn for an unknown run');
  const report = withinDeadline(order.deadlineMs, () => session.turn(order.settlements));
  process.send?.(report);

  if (report.verdict) sessions.delete(order.run);
  else sessions.set(order.run, session);
  if (order.start) spare = engine.instantiate();
}

let queue = Promise.resolve();
process.on('message', (order: Order) => {
  queue = queue.then(() => obey(order));
});
process.send?.(READY);
