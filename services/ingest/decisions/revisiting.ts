// Opens the request that undoes, resumes or extends an earlier change, if the clicker may ask for that.
import { clipBetweenValues } from '#libs/base';
import { isApprover, resumedRequests } from '#libs/changes';
import { emptyEvidence, requestText, type Reply, type Request, type Revisit, type Sign } from '#libs/messages';
import type { Service } from '#libs/runtime';
import { markWorking } from '../replies/progress.ts';
import type { ListActive } from '../results/active-changes.ts';
import type { Results } from '../results/results.ts';
import { stepName, stepsInEffect, titleOf, type StandingStep } from '../results/standing.ts';
import { askOnce, belongsTo, isOwnElsewhere, revisitSubject, type Clicker } from './revisits.ts';

const QUOTED_CHARS = 500;

const REVISIT_LABELS = {
  undo: { en: 'Undo', ko: '되돌리기' },
  resume: { en: 'Plan the rest again', ko: '남은 작업 다시 계획' },
  extend: { en: 'Extend', ko: '연장' },
};

export interface RevisitingOptions extends Pick<Service, 'bus' | 'redis' | 'policy' | 'trail'> {
  results: Pick<Results, 'has' | 'store' | 'summary'>;
  listActive: ListActive;
  sign: Sign;
}

export function createRevisiting(
  options: RevisitingOptions,
): (clicker: Clicker, asked: Revisit) => Promise<string | undefined> {
  const { bus, redis, policy, results, listActive, sign } = options;

  /** An approver may revisit any change. The change's author may too, even after someone else has resumed it. */
  async function mayRevisit(clicker: Clicker, reply: Reply): Promise<boolean> {
    if (isApprover(clicker.asker, policy) || isOwnElsewhere(reply, clicker)) return true;
    const resumed = await resumedRequests(reply.request, (id) => results.summary(id));
    return [reply.request, ...resumed].some((request) => belongsTo(request, clicker));
  }

  /** `named` holds the steps that the revisit names, if it does. They are quoted in place of the earlier words. */
  async function openRevisit(
    clicker: Clicker,
    revisits: Revisit,
    earlier: Request,
    named: StandingStep[],
  ): Promise<void> {
    const { id, asOf, asker, origin, conversation, timezone = earlier.timezone, language = earlier.language } = clicker;
    const quoted = named.length > 0 ? titleOf(named, language) : requestText(earlier);
    const input = { text: `${REVISIT_LABELS[revisits.to][language]}: ${clipBetweenValues(quoted, QUOTED_CHARS)}` };
    const request = sign('request', { id, asOf, asker, origin, conversation, language, timezone, input, revisits });
    const trail = options.trail(request);
    trail.add('question', { revisits }, 'asked');
    const provenance = { evidence: emptyEvidence(asOf), unfinished: false };
    await Promise.all([bus.publish('proposed', `${id}:1`, { request, round: 1, provenance }), trail.flush()]);
    await markWorking(results, request);
  }

  return async (clicker, asked) => {
    const [reply, { changes }] = await Promise.all([results.summary(asked.id), listActive(clicker)]);
    const names = asked.steps && new Set(asked.steps.map(stepName));
    const isMeant = ({ request, step }: StandingStep): boolean =>
      request.id === asked.id && (names?.has(stepName(step)) ?? true);
    const active = asked.to === 'resume' ? [] : changes.filter(isMeant);
    const own = reply && (await mayRevisit(clicker, reply)) ? reply : undefined;
    const earlier = (own ?? active[0])?.request;
    if (!earlier) return undefined;
    if (await results.has(clicker.id)) return clicker.id;

    // In an incident, anyone who can see an active change may ask about its steps. They learn nothing else of it.
    const revisits = own ? asked : { ...asked, steps: active.map(({ step }) => step) };
    const standing = own && active.length === 0 ? stepsInEffect(own).filter(isMeant) : active;
    return askOnce({ redis, results }, clicker, revisitSubject(revisits), () =>
      openRevisit(clicker, revisits, earlier, revisits.steps ? standing : []),
    );
  };
}
