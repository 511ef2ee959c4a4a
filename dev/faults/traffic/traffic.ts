import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import type { FakeSlack } from '#test/slack/server';
import type { Api } from './api.ts';
import type { Scenario } from './scenarios.ts';
import { createHttpSenders } from './over-http.ts';
import { createSlackSenders } from './over-slack.ts';
import type { Transcript } from './transcript.ts';

export interface Traffic extends Disposable {
  transcripts: Transcript[];
  /** Starts the scenarios at a steady rate, without waiting for results. Resolves once the last has started. */
  send(scenarios: Scenario[], perSecond: number): Promise<void>;
  /** Whether any sender is still trying, or waiting for a result over HTTP. */
  isBusy(): boolean;
  /** Brings every transcript up to date. */
  refresh(): Promise<unknown>;
}

export async function createTraffic(api: Api, slack: FakeSlack, redeliveriesMs: number[]): Promise<Traffic> {
  const over = new AbortController();
  const senders = {
    http: await createHttpSenders(api, over.signal),
    slack: createSlackSenders(slack, api, redeliveriesMs, over.signal),
  };
  const transcripts: Transcript[] = [];
  let busy = 0;

  return {
    transcripts,
    async send(scenarios, perSecond) {
      const startedAt = performance.now();
      for (const [index, scenario] of scenarios.entries()) {
        const aheadMs = startedAt + (index * 1000) / perSecond - performance.now();
        if (aheadMs > 0) await sleep(aheadMs);
        const transcript: Transcript = { scenario, isAcknowledged: false, results: [], messages: [], approvals: [] };
        transcripts.push(transcript);
        busy++;
        void senders[scenario.surface].send(transcript).finally(() => busy--);
      }
    },
    isBusy: () => busy > 0,
    refresh: () =>
      pMap(transcripts, (transcript) => senders[transcript.scenario.surface].refresh(transcript), { concurrency: 8 }),
    [Symbol.dispose]: () => over.abort(),
  };
}
