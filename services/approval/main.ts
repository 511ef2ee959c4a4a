// The approval service is the only one that holds write credentials. A change passes through it in three stages:
//   planning/   checks what query proposed, reads the current state, stores a plan and shows its card.
//   deciding/   counts the first valid decision on that card, or lets the card expire.
//   applying/   sends each step of an approved plan, at most once.
// All three keep their state in storage/, so any replica can take over, and reply to the asker through reporting/.
// A change with a time limit goes on from there:
//   timed/      keeps its record, and turns a second change of the same thing into an extension.
//   lifting/    takes it back when its time is up.
//   notices/    tells people how it fares.
import { announceWritable, openWriteHistory } from '#libs/changes';
import { createVerifier, givenUpError } from '#libs/messages';
import type { Running, Service } from '#libs/runtime';
import { applyPlan } from './applying/apply.ts';
import type { ApplyingDeps } from './applying/execution.ts';
import { decide, endOverduePlan, type DecidingDeps } from './deciding/decide.ts';
import { propose, refuseProposal, type PlanningDeps } from './planning/propose.ts';
import { createReporter } from './reporting/report.ts';
import { createPlanStore } from './storage/store.ts';
import { createNewsStore } from './timed/news-store.ts';
import { runTimedChanges } from './lifting/run.ts';
import { createTimedStore } from './timed/store.ts';
import { withTimedChanges } from './timed/writer.ts';
import { connectWriters } from './writers.ts';

export async function start(service: Service): Promise<Running> {
  const { bus, redis, policy, trail, reply, log, now, timings } = service;
  const store = createPlanStore(redis, service.sealer('plans'), now);
  const verify = createVerifier(service.keyring('verifying'));
  const sealers = { plans: service.sealer('plans'), active: service.sealer('active') };
  const timed = createTimedStore({ redis, plans: store, sealers, now });
  const news = createNewsStore(redis);
  const report = createReporter({ store, timed, reply, bus, now });
  const writers = await connectWriters(service, (writer) => withTimedChanges(writer, timed, now));
  await announceWritable(redis, [...writers.keys()]);
  if (writers.size === 0) log.info('no write credentials: read-only');

  const everyStage = { store, timed, redis, policy, trail, report, now };
  const planning: PlanningDeps = { ...everyStage, writers, news, verify, reply };
  const history = openWriteHistory(redis, service.sealer('writes'));
  const applying: ApplyingDeps = { ...everyStage, writers, history, log, timings };
  const deciding: DecidingDeps = {
    ...everyStage,
    bus,
    verify,
    apply: (plan, stopping) => applyPlan(applying, plan, stopping),
  };

  bus.consume('proposed', {
    concurrency: 16,
    handle: (proposal) => propose(planning, proposal),
    async giveUp(proposal) {
      if (verify('request', proposal.request)) await refuseProposal(planning, proposal, givenUpError(proposal.request));
    },
  });
  // No `giveUp` is needed. If a decision goes to the dead-letter queue, the plan's timer still reports how the plan
  // ended.
  bus.consume('decided', {
    concurrency: 64,
    attempts: 20,
    handle: (decision, delivery) => decide(deciding, decision, delivery),
  });

  const stopTimers = store.timers.run({
    fire: (planId, stopping) => endOverduePlan(deciding, planId, stopping),
    everyMs: timings.approval.timersMs,
    now,
    log,
  });
  const stopLifting = runTimedChanges(service, { ...applying, news, bus });
  return {
    async stop() {
      stopTimers();
      stopLifting();
    },
  };
}
