import type { Window } from '#libs/base';

/** Grafana's documented address of a query in Explore. The range is absolute, so the link stays true. */
export function exploreUrl(
  grafana: string,
  datasource: { type: string; uid: string },
  fields: Record<string, unknown>,
  { from, to }: Window,
): string {
  const pane = {
    datasource: datasource.uid,
    queries: [{ refId: 'A', datasource, ...fields }],
    range: { from: String(Date.parse(from)), to: String(Date.parse(to)) },
  };
  return `${grafana}/explore?schemaVersion=1&panes=${encodeURIComponent(JSON.stringify({ a: pane }))}`;
}
