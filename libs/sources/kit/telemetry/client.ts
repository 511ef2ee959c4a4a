import { clipBetweenValues, type Window } from '#libs/base';
import type { Instance } from '../source.ts';
import { readAddress } from '../reader/http-settings.ts';
import { connectHttp, type HttpVisit } from '../reader/http.ts';
import type { Visit } from '../reader/client.ts';
import { exploreUrl } from './grafana.ts';
import type { TelemetryPolicy } from './settings.ts';

const MAX_LABEL_CHARS = 60;
/** A longer link would not fit a chat message. */
const MAX_LINK_CHARS = 2_000;

export interface TelemetryVisit extends HttpVisit {
  policy: TelemetryPolicy;
  /** Links the answer to the same query in Grafana, if there is one. */
  link(query: string, fields: Record<string, unknown>, window: Window): void;
}

/** The `connect` of a source that Grafana can show. */
export function connectTelemetry<Api>(
  source: string,
  policy: TelemetryPolicy,
  openApi: (visit: TelemetryVisit) => Api,
): (instance: Instance) => (visit: Visit) => Api {
  return (instance) => {
    const grafana = readAddress(instance, 'GRAFANA_URL');
    const uid =
      policy.grafanaUids[instance.name] ?? (instance.name === 'default' ? source : `${source}-${instance.name}`);
    const connect = connectHttp(source, (visit) =>
      openApi({
        ...visit,
        policy,
        link(query, fields, window) {
          const url = grafana && exploreUrl(grafana, { type: source, uid }, fields, window);
          if (!url || url.length > MAX_LINK_CHARS) return;
          visit.run.link({
            label: `${visit.title}: ${clipBetweenValues(query.replaceAll(/\s+/g, ' '), MAX_LABEL_CHARS)}`,
            url,
          });
        },
      }),
    );
    return connect(instance);
  };
}
