import { useEffect, useRef, useState } from 'preact/hooks';
import { call, pause, type ApiError } from './api.ts';

/**
 * How long a read may take, which is longer than any audit query needs. After that the page shows an error, so that old
 * data is not taken to be current.
 */
const READ_TIMEOUT_MS = 40_000;

export interface Resource<Data> {
  data: Data | undefined;
  error: ApiError | undefined;
  /** Whether `data` still belongs to an earlier path. */
  isStale: boolean;
  /** Fetches the data again. Resolves when the fetch has succeeded or failed. */
  reload: () => Promise<void>;
}

/** Fetches a path whenever it changes, and again every `everyMs` while the page is visible. */
export function useResource<Data>(path: string | undefined, everyMs?: number): Resource<Data> {
  const [state, setState] = useState<{ path?: string; data?: Data; error?: ApiError }>({});
  const reload = useRef(() => Promise.resolve());

  useEffect(() => {
    if (path === undefined) return undefined;
    const leaving = new AbortController();
    let [asked, answered] = [0, 0];
    reload.current = async () => {
      const number = ++asked;
      const signal = AbortSignal.any([leaving.signal, AbortSignal.timeout(READ_TIMEOUT_MS)]);
      const next = await call<Data>('GET', path, { signal }).then(
        (data) => ({ data, error: undefined }),
        (error: ApiError) => ({ error }),
      );
      // A slow response never replaces the response to a later fetch.
      if (leaving.signal.aborted || number < answered) return;
      answered = number;
      setState((last) => ({ ...(last.path === path && last), path, ...next }));
    };
    void (async () => {
      do {
        await reload.current();
        if (everyMs === undefined) return;
        await pause(everyMs);
        // A hidden page gets no animation frames, so polling stops until it is shown again.
        await new Promise(requestAnimationFrame);
      } while (!leaving.signal.aborted);
    })();
    return () => leaving.abort();
  }, [path, everyMs]);

  const isStale = state.path !== path;
  return { data: state.data, error: isStale ? undefined : state.error, isStale, reload: () => reload.current() };
}
