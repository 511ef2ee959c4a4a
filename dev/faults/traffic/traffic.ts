import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import type { FakeSlack } from '#test/fake-slack';
import type { Api } from '../stage/api.ts';
import type { Errand } from './errands.ts';
import { gatherCallers } from './over-http.ts';
import { gatherMembers } from './over-slack.ts';
import type { Visit } from './visit.ts';

export interface Traffic extends Disposable {
  visits: Visit[];
  /** Starts the errands at a steady rate, whatever becomes of them. Resolves once the last has been started. */
  send(errands: Errand[], perSecond: number): Promise<void>;
  /** Whether any sender is still trying, or waiting for a result over HTTP. */
  isBusy(): boolean;
  look(): Promise<unknown>;
}

export async function openTraffic(api: Api, slack: FakeSlack, redeliveriesMs: number[]): Promise<Traffic> {
  const over = new AbortController();
  const crowds = {
    http: await gatherCallers(api, over.signal),
    slack: gatherMembers(slack, api, redeliveriesMs, over.signal),
  };
  const visits: Visit[] = [];
  let busy = 0;

  return {
    visits,
    async send(errands, perSecond) {
      const startedAt = performance.now();
      for (const [index, errand] of errands.entries()) {
        const aheadMs = startedAt + (index * 1000) / perSecond - performance.now();
        if (aheadMs > 0) await sleep(aheadMs);
        const visit: Visit = { errand, isAcknowledged: false, results: [], messages: [], approvals: [] };
        visits.push(visit);
        busy++;
        void crowds[errand.surface].send(visit).finally(() => busy--);
      }
    },
    isBusy: () => busy > 0,
    look: () => pMap(visits, (visit) => crowds[visit.errand.surface].look(visit), { concurrency: 8 }),
    [Symbol.dispose]: () => over.abort(),
  };
}
