import { createContext } from 'preact';
import { useContext, useRef, useState } from 'preact/hooks';

/**
 * The state of the server that can make an action fail for a while: a freeze, or an outage. `summary` changes when that
 * does, which clears the errors on show.
 */
export const ServerState = createContext({ summary: '', refresh: (): Promise<void> => Promise.resolve() });

export interface Action {
  isBusy: boolean;
  /** Why it failed last time. It is cleared when the server's state changes. */
  error: Error | undefined;
  /** Does nothing while earlier work is under way, so a double click counts once. */
  run: (work: () => Promise<unknown>) => void;
}

/**
 * Runs work for a button. `subject` is the state of the thing that it acts on. When that changes, an error is cleared
 * too.
 */
export function useAction(subject = ''): Action {
  const { summary, refresh } = useContext(ServerState);
  const [{ isBusy, error }, setState] = useState<{ isBusy: boolean; error?: Error }>({ isBusy: false });

  function run(work: () => Promise<unknown>): void {
    if (isBusy) return;
    setState({ isBusy: true });
    work().then(
      () => setState({ isBusy: false }),
      // The failure may be the first sign of a freeze. Refresh first, or noticing the freeze would clear this error.
      (failure: Error) => refresh().then(() => setState({ isBusy: false, error: failure })),
    );
  }
  return { isBusy, error: useWhile(error, summary + subject), run };
}

/** Gives a value for as long as `state` stays what it was when the value came. */
function useWhile<Value>(value: Value | undefined, state: string): Value | undefined {
  const came = useRef({ value, state, holds: true });
  if (came.current.value !== value) came.current = { value, state, holds: true };
  came.current.holds &&= came.current.state === state;
  return came.current.holds ? value : undefined;
}
