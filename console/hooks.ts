import { useEffect, useState } from 'preact/hooks';
import { call, pause, type ApiError } from './api.ts';

export interface Resource<Data> {
  data: Data | undefined;
  error: ApiError | undefined;
  /** Whether `data` still belongs to an earlier path. */
  isStale: boolean;
  reload: () => void;
}

/** Reads a path whenever it changes, and again `everyMs` while the page is in view. */
export function useResource<Data>(path: string | undefined, everyMs?: number): Resource<Data> {
  const [state, setState] = useState<{ path?: string; data?: Data; error?: ApiError }>({});
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    if (path === undefined) return undefined;
    const leaving = new AbortController();
    const { signal } = leaving;
    void (async () => {
      do {
        const next = await call<Data>('GET', path, { signal }).then(
          (data) => ({ data, error: undefined }),
          (error: ApiError) => ({ error }),
        );
        if (!signal.aborted) setState((last) => ({ ...(last.path === path && last), path, ...next }));
        if (everyMs === undefined) return;
        await pause(everyMs);
        // Frames stop while a page is hidden.
        await new Promise(requestAnimationFrame);
      } while (!signal.aborted);
    })();
    return () => leaving.abort();
  }, [path, everyMs, attempt]);

  const isStale = state.path !== path;
  return {
    data: state.data,
    error: isStale ? undefined : state.error,
    isStale,
    reload: () => setAttempt((n) => n + 1),
  };
}

export interface Action {
  isBusy: boolean;
  error: ApiError | undefined;
  /** Does nothing while earlier work is under way, so a double click counts once. */
  run: (work: () => Promise<unknown>) => void;
}

export function useAction(): Action {
  const [{ isBusy, error }, setState] = useState<{ isBusy: boolean; error?: ApiError }>({ isBusy: false });
  function run(work: () => Promise<unknown>): void {
    if (isBusy) return;
    setState({ isBusy: true });
    work().then(
      () => setState({ isBusy: false }),
      (failure: ApiError) => setState({ isBusy: false, error: failure }),
    );
  }
  return { isBusy, error, run };
}

/** A value that is read afresh at each such event of the window. */
export function useOnEvent<Value>(event: keyof WindowEventMap, read: () => Value): Value {
  const [value, setValue] = useState(read);
  useEffect(() => {
    const update = (): void => setValue(read());
    addEventListener(event, update);
    update();
    return () => removeEventListener(event, update);
  }, [event, read]);
  return value;
}
