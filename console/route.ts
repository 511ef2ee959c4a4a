import { useOnEvent } from './hooks.ts';

export type Params = Record<string, string | undefined>;

/** Everything lives after the `#`, so that a query or a sign-in code reaches no proxy's log. */
export function hrefOf(view: string, params: Params = {}): string {
  const query = new URLSearchParams(Object.entries(params).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return `#/${view}${query.size > 0 ? `?${query.toString()}` : ''}`;
}

export const go = (view: string, params?: Params): void => location.assign(hrefOf(view, params));

const readHash = (): string => location.hash;

export function useRoute(): { view: string; params: Params } {
  const [, view = '', query] = /^#\/([^?]*)(.*)/s.exec(useOnEvent('hashchange', readHash)) ?? [];
  return { view, params: Object.fromEntries(new URLSearchParams(query)) };
}
