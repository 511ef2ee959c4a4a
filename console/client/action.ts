import { createContext } from 'preact';
import { useContext, useRef, useState } from 'preact/hooks';

/**
 * Tracks the server conditions that can make an action fail for a while: a freeze or an outage. `summary` changes
 * whenever those conditions change, and the errors on screen are then cleared.
 */
export const ServerState = createContext({ summary: '', refresh: (): Promise<void> => Promise.resolve() });

export interface Action {
  isBusy: boolean;
  /** Why the action last failed. The error is cleared when the server's state changes. */
  error: Error | undefined;
  /** Starts `work`, unless earlier work is still under way. A double click therefore counts once. */
  run: (work: () => Promise<unknown>) => void;
}

/**
 * Runs a button's work, and tracks its progress and error. `subject` is the state of the thing that the button acts on.
 * A change of `subject` clears the error, as a change of the server's state does.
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

/** Returns `value` until `state` changes. After that it returns undefined, until a new value is passed. */
function useWhile<Value>(value: Value | undefined, state: string): Value | undefined {
  const came = useRef({ value, state, holds: true });
  if (came.current.value !== value) came.current = { value, state, holds: true };
  came.current.holds &&= came.current.state === state;
  return came.current.holds ? value : undefined;
}
