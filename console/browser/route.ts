import { useEffect, useState } from 'preact/hooks';

export type Params = Record<string, string | undefined>;

/**
 * Builds the link to a view. The view and its parameters go after the `#`, so that no query or sign-in code reaches a
 * proxy's log.
 */
export function viewHref(view: string, params: Params = {}): string {
  const query = new URLSearchParams(Object.entries(params).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return `#/${view}${query.size > 0 ? `?${query.toString()}` : ''}`;
}

export const go = (view: string, params?: Params): void => location.assign(viewHref(view, params));

const readHash = (): string => location.hash;

export function useRoute(): { view: string; params: Params } {
  const [, view = '', query] = /^#\/([^?]*)(.*)/s.exec(useOnEvent('hashchange', readHash)) ?? [];
  return { view, params: Object.fromEntries(new URLSearchParams(query)) };
}

/** A value that is read again each time the window fires `event`. */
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
