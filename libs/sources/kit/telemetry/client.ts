import { clipBetweenValues, type Window } from '#libs/base';
import type { Instance } from '../source.ts';
import { readAddress } from '../reader/http-settings.ts';
import { connectHttp, type HttpClient } from '../reader/http.ts';
import type { InstanceClient } from '../reader/client.ts';
import type { TelemetryPolicy } from './settings.ts';

const MAX_LABEL_CHARS = 60;
/** A longer link would not fit a chat message. */
const MAX_LINK_CHARS = 2_000;

export interface TelemetryClient extends HttpClient {
  policy: TelemetryPolicy;
  /** Links the answer to the same query in Grafana, if a Grafana URL is configured. */
  link(query: string, fields: Record<string, unknown>, window: Window): void;
}

/** Like `connectHttp`, for a source that Grafana can show. */
export function connectTelemetry<Api>(
  source: string,
  policy: TelemetryPolicy,
  openApi: (client: TelemetryClient) => Api,
): (instance: Instance) => (client: InstanceClient) => Api {
  return (instance) => {
    const grafana = readAddress(instance, 'GRAFANA_URL');
    const uid =
      policy.grafanaUids[instance.name] ?? (instance.name === 'default' ? source : `${source}-${instance.name}`);
    const connect = connectHttp(source, (client) =>
      openApi({
        ...client,
        policy,
        link(query, fields, window) {
          const url = grafana && exploreUrl(grafana, { type: source, uid }, fields, window);
          if (!url || url.length > MAX_LINK_CHARS) return;
          client.run.link({
            label: `${client.title}: ${clipBetweenValues(query.replaceAll(/\s+/g, ' '), MAX_LABEL_CHARS)}`,
            url,
          });
        },
      }),
    );
    return connect(instance);
  };
}

/**
 * Builds the documented URL of a query in Grafana Explore. The time range is absolute, so the link shows the same
 * period later.
 */
function exploreUrl(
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
