// The child process. It holds no secret, and exits when its channel to the parent closes.
import { READY, type Command } from '../protocol.ts';
import { createEngine, type EngineInstance } from './engine.ts';
import { Session } from './session.ts';

const QUIET_MS = 10;
const IDLE_MS = 2_000;

const engine = await createEngine(Number(process.argv[2]));
const sessions = new Map<number, Session>();

/** The next run's instance. Making an instance is most of a small run's cost, so it is made while the child is idle. */
let spare: Promise<EngineInstance> | undefined;
const prepare = (): Promise<EngineInstance> => (spare ??= engine.instantiate());
const prepareWhenQuiet = setTimeout(() => void prepare(), QUIET_MS);

// Only a full garbage collection frees a finished instance's memory, and an idle process never starts one itself.
const collectWhenIdle = setTimeout(() => globalThis.gc?.(), IDLE_MS).unref();

function takeInstance(): Promise<EngineInstance> {
  const instance = prepare();
  spare = undefined;
  return instance;
}

async function handleCommand(command: Command): Promise<void> {
  collectWhenIdle.refresh();
  if (command.kind === 'drop') return void sessions.delete(command.run);

  const session = command.start ? new Session(await takeInstance(), command.start) : sessions.get(command.run);
  if (session === undefined) throw new Error('A turn for an unknown run');
  const report = session.turn(command.settlements);
  process.send?.(report);

  if (report.ending) {
    sessions.delete(command.run);
    const wiped = session.release();
    if (wiped) spare = Promise.resolve(wiped);
  } else sessions.set(command.run, session);
  if (sessions.size === 0) void prepare();
  else prepareWhenQuiet.refresh();
}

let queue = Promise.resolve();
process.on('message', (command: Command) => {
  queue = queue.then(() => handleCommand(command));
});
process.send?.(READY);
