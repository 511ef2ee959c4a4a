import { OpsError } from '#libs/base';
import { announceWritable } from '#libs/changes';
import { createVerifier, internalFault } from '#libs/messages';
import type { Running, Service } from '#libs/runtime';
import { decide, endOverduePlan } from './decide.ts';
import type { Office } from './office.ts';
import { propose, turnDown } from './propose.ts';
import { createStore } from './store.ts';
import { connectWriters } from './writers.ts';

export async function start(service: Service): Promise<Running> {
  const { bus, redis, log, now, timings } = service;
  const office: Office = {
    service,
    store: createStore(redis, service.sealer('plans'), now),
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
  // A plan whose decision is given up on stays open, and its timer tells how it ended.
  bus.consume('decided', {
    concurrency: 64,
    attempts: 20,
    handle: (decision, delivery) => decide(office, decision, delivery),
  });

  const stopTimers = office.store.timers.run({
    fire: (planId, stopping) => endOverduePlan(office, planId, stopping),
    everyMs: timings.approval.timersMs,
    now,
    log,
  });
  return { stop: async () => stopTimers() };
}
