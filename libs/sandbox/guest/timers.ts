import { define } from './host.ts';

interface Timer {
  id: number;
  dueMs: number;
  repeatMs: number | undefined;
  fire: () => void;
}

/** Pending timers, sorted by due time and then by age. Their virtual time only orders them: `Date` stays fixed. */
let timers: Timer[] = [];
let nowMs = 0;
let lastId = 0;
let closed = false;

function schedule(timer: Timer): void {
  if (!closed) timers.splice(timers.findLastIndex(({ dueMs }) => dueMs <= timer.dueMs) + 1, 0, timer);
}

const setTimer =
  (repeats: boolean) =>
  (callback: (...args: unknown[]) => void, delay?: unknown, ...args: unknown[]): number => {
    if (typeof callback !== 'function') throw new TypeError('A timer needs a function to call');
    const delayMs = Math.max(Number(delay) || 0, 1);
    const id = ++lastId;
    schedule({ id, dueMs: nowMs + delayMs, repeatMs: repeats ? delayMs : undefined, fire: () => callback(...args) });
    return id;
  };

function clearTimer(id: unknown): void {
  timers = timers.filter((timer) => timer.id !== id);
}

/** Fires the earliest timer. Returns false when no timer is left. */
export function fireNextTimer(): boolean {
  const timer = timers.shift();
  if (timer === undefined) return false;
  nowMs = timer.dueMs;
  if (timer.repeatMs !== undefined) schedule({ ...timer, dueMs: nowMs + timer.repeatMs });
  timer.fire();
  return true;
}

/** Once the program has returned, the timers that are left fire one last time and no more are set. */
export function closeTimers(): void {
  closed = true;
}

define(globalThis, {
  setTimeout: setTimer(false),
  setInterval: setTimer(true),
  clearTimeout: clearTimer,
  clearInterval: clearTimer,
});
