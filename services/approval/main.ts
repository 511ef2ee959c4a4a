import { setInterval as every } from 'node:timers/promises';
import { OpsError } from '#libs/base';
import { announceWritable } from '#libs/changes';
import { createVerifier, internalFault } from '#libs/messages';
import type { Running, Service } from '#libs/runtime';
import { decide, sweep } from './decide.ts';
import type { Office } from './office.ts';
import { propose, turnDown } from './propose.ts';
import { createStore } from './store.ts';
import { connectWriters } from './writers.ts';

const SWEEP_EVERY_MS = 1_000;

export async function start(service: Service): Promise<Running> {
  const { bus, redis, log } = service;
  const office: Office = {
    service,
    store: createStore(redis, service.sealer('plans')),
    writers: await connectWriters(service),
    verify: createVerifier(service.keyring('verifying')),
  };
  await announceWritable(redis, [...office.writers.keys()]);
  if (office.writers.size === 0) log.info('no write credentials: read-only');

  bus.consume('proposed', {
    concurrency: 16,
    handle: (proposal) => propose(office, proposal),
    async giveUp(proposal) {
      if (!office.verify('request', proposal.request)) return;
      await turnDown(office, proposal, new OpsError(internalFault(proposal.request), { code: 'given_up' }));
    },
  });
  // A plan whose decision is given up on stays open, and the sweep tells how it ended.
  bus.consume('decided', {
    concurrency: 64,
    attempts: 20,
    handle: (decision, delivery) => decide(office, decision, delivery),
  });

  const stopping = new AbortController();
  async function keepSweeping(): Promise<void> {
    for await (const _ of every(SWEEP_EVERY_MS, undefined, { ref: false })) {
      if (stopping.signal.aborted) return;
      await sweep(office, stopping.signal).catch((err: unknown) => log.warn({ err }, 'plans not swept'));
    }
  }
  void keepSweeping();
  return { stop: async () => stopping.abort() };
}
