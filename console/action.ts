import { createContext } from 'preact';
import { useContext, useRef, useState } from 'preact/hooks';

/** What an action can fail for, and then stop failing for: a freeze, or an outage. */
export const Circumstances = createContext({ now: '', refresh: (): Promise<void> => Promise.resolve() });

export interface Action {
  isBusy: boolean;
  /** Why it failed last time, until the circumstances change. */
  error: Error | undefined;
  /** Does nothing while earlier work is under way, so a double click counts once. */
  run: (work: () => Promise<unknown>) => void;
}

/** `subject` stands for the state of what the action is about. An error does not outlast that either. */
export function useAction(subject = ''): Action {
  const { now, refresh } = useContext(Circumstances);
  const [{ isBusy, error }, setState] = useState<{ isBusy: boolean; error?: Error }>({ isBusy: false });

  function run(work: () => Promise<unknown>): void {
    if (isBusy) return;
    setState({ isBusy: true });
    work().then(
      () => setState({ isBusy: false }),
      // The failure may be the first sign of a freeze, and must be tied to that.
      (failure: Error) => refresh().then(() => setState({ isBusy: false, error: failure })),
    );
  }
  return { isBusy, error: useWhile(error, now + subject), run };
}

/** Gives a value for as long as `state` stays what it was when the value came. */
function useWhile<Value>(value: Value | undefined, state: string): Value | undefined {
  const came = useRef({ value, state, holds: true });
  if (came.current.value !== value) came.current = { value, state, holds: true };
  came.current.holds &&= came.current.state === state;
  return came.current.holds ? value : undefined;
}
