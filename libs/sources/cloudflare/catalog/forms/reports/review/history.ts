// Compares a review with the one before, zone by zone and check by check. Only what both have read is compared.
import pMap from 'p-map';
import type { Phrase } from '#libs/base';
import type { CloudflareApi } from '../../../api.ts';
import type { CheckName, Seen, ZoneMemory } from '../../../review.ts';
import type { Site } from '../../resources/site.ts';
import type { Problem } from './checks/check.ts';
import type { Outcome } from './scan.ts';

export interface History {
  /** When the latest review that this one is compared with was asked for. Undefined if there is none. */
  since: string | undefined;
  /** Whether each problem is new. A problem is absent if the last review did not look where it is. */
  isNew: Map<Problem, boolean>;
  gone: { zone: string; check: CheckName; text: Phrase }[];
}

/**
 * There are two memories. A review of the whole fleet is compared with the last such review, so that a look at one zone
 * in between hides nothing from it. Any other review is compared with the last of any kind.
 */
export async function compareAndRemember(api: CloudflareApi, outcomes: Outcome[], isWhole: boolean): Promise<History> {
  const ofAny = await update(api, 'any', outcomes);
  return isWhole ? update(api, 'whole', outcomes) : ofAny;
}

async function update({ reviews, run }: CloudflareApi, memory: 'any' | 'whole', outcomes: Outcome[]): Promise<History> {
  const read = outcomes.filter(({ state }) => state === 'read');
  const bySite = Map.groupBy(read, ({ site }) => site);
  const nameOf = ({ zone, domain }: Site): string => `${memory}:${zone.id}${domain === zone.name ? '' : `:${domain}`}`;
  const kept = new Map(await pMap(bySite.keys(), async (site) => [site, await reviews.recall(nameOf(site))] as const));

  // A request that is delivered again finds its own review in the memory, and must look past it.
  const isEarlier = ({ at }: Seen): boolean => Date.parse(at) < Date.parse(run.asOf);
  const last = ({ site, check }: Outcome): Seen | undefined => kept.get(site)?.checks[check]?.find(isEarlier);
  const byZone = new Map(read.map((outcome) => [`${outcome.check} ${outcome.site.domain}`, outcome]));
  const since = read
    .flatMap((outcome) => last(outcome)?.at ?? [])
    .sort((a, b) => Date.parse(b) - Date.parse(a))
    .at(0);
  const history: History = { since, isNew: new Map(), gone: [] };

  await pMap(bySite, async ([site, own]) => {
    const checks: ZoneMemory['checks'] = { ...kept.get(site)?.checks };
    for (const outcome of own) {
      const { check, problems } = outcome;
      const before = last(outcome) ?? (memory === 'whole' ? await emptyIfAdded(site, since) : undefined);
      const readVia = (via: string): Outcome | undefined => byZone.get(`${check} ${via}`);
      // To have read each of two zones is not enough: one review must have read both.
      const wasReadAlong = (via: string): boolean => {
        const other = readVia(via);
        return !!other && !!kept.get(other.site)?.checks[check]?.some(({ at }) => at === before?.at);
      };
      const wasVisible = ({ via }: Problem): boolean => via?.some(wasReadAlong) ?? true;

      const [earlier, now] = [new Set(before?.findings.map(({ key }) => key)), new Set(problems.map(({ key }) => key))];
      for (const problem of problems) {
        if (earlier.has(problem.key)) history.isNew.set(problem, false);
        else if (before && wasVisible(problem)) history.isNew.set(problem, true);
      }
      const missing = before?.findings.filter(({ key }) => !now.has(key)) ?? [];
      const unseen = missing.filter(({ via }) => via?.some((zone) => !readVia(zone)));
      for (const { text } of missing.filter((one) => !unseen.includes(one)))
        history.gone.push({ zone: site.domain, check, text });

      const findings = [...problems.map(({ key, en, ko, via }) => ({ key, text: { en, ko }, via })), ...unseen];
      checks[check] = lastTwo([
        { at: run.asOf, findings },
        ...(checks[check] ?? []).filter(({ at }) => at !== run.asOf),
      ]);
    }
    await reviews.remember(nameOf(site), { version: 1, checks });
  });
  return history;
}

function lastTwo(reviews: Seen[]): Seen[] {
  return reviews.sort((a, b) => Date.parse(b.at) - Date.parse(a.at)).slice(0, 2);
}

/** A zone that was added after the last review had no problems then. */
async function emptyIfAdded(site: Site, since: string | undefined): Promise<Seen | undefined> {
  if (since === undefined) return undefined;
  const { created_on: created } = await site.details();
  return created && Date.parse(created) > Date.parse(since) ? { at: since, findings: [] } : undefined;
}
