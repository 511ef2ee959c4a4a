import { setTimeout as sleep } from 'node:timers/promises';
import { cycle } from '../../../demo/cloudflare/random.ts';
import type { Api, Result } from '../stage/api.ts';
import { hasEnded, PEOPLE, type Crowd, type Visit } from './visit.ts';

const AGAIN_AFTER_MS = 500;

/** Callers who send again until they get a result, and then follow it by its id to the end. */
export async function gatherCallers(api: Api, signal: AbortSignal): Promise<Crowd> {
  const keys = await Promise.all(PEOPLE.map((person) => api.createKey(person.toLowerCase())));
  const keyOf = ({ errand }: Visit): string => cycle(keys, Number(errand.name.slice(1)));

  const carded = new Map<string, PromiseWithResolvers<void>>();

  /** Resolves once that errand has its card, or has ended without one. */
  function cardOf(name: string): PromiseWithResolvers<void> {
    const known = carded.get(name) ?? Promise.withResolvers<void>();
    carded.set(name, known);
    return known;
  }

  function note(visit: Visit, result: Result | undefined): void {
    if (!result) return;
    Object.assign(visit, { id: result.id, isAcknowledged: true });
    if (result.text !== visit.results.at(-1)?.text) visit.results.push(result);
  }

  async function look(visit: Visit): Promise<void> {
    if (visit.id) note(visit, await api.read(visit.id, keyOf(visit)));
  }

  async function decide(visit: Visit, { approval, plans }: Result): Promise<void> {
    if (!approval) return;
    const { clicks, rival } = visit.errand;
    if (rival) await cardOf(rival).promise;
    if (clicks.includes('approve')) visit.approvals.push({ round: plans.length - 1, at: Date.now() });
    await Promise.all(clicks.map(async (verdict) => note(visit, await api.decide(approval.id, verdict))));
  }

  return {
    look,
    async send(visit) {
      for (; !signal.aborted; await sleep(AGAIN_AFTER_MS)) {
        if (visit.id) await look(visit);
        else note(visit, await api.submit(visit.errand.input, keyOf(visit), visit.errand.name));
        const latest = visit.results.at(-1);
        if (visit.errand.rival && latest && latest.status !== 'working') cardOf(visit.errand.name).resolve();
        if (latest && hasEnded(latest.status)) return;
        if (latest) await decide(visit, latest);
      }
    },
  };
}
