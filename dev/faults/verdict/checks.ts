import { isChange, marksIn } from '../traffic/errands.ts';
import { hasEnded, type Visit } from '../traffic/visit.ts';
import { endsIn, linesOf, statusOf, type Records } from './records.ts';

/** Yields one line for each breach. */
type Check = (records: Records) => Iterable<string>;

/** Below these shares, a run has proved little: failing every request breaks no other promise. */
const MIN_ANSWERED = 1 / 2;
const MIN_APPLIED = 1 / 4;

const acknowledged = ({ visits }: Records): Visit[] => visits.filter(({ isAcknowledged }) => isAcknowledged);
const nameOf = ({ errand, id }: Visit): string => `${errand.name} (${errand.surface}, ${id})`;
const plansOf = ({ results }: Visit): Visit['results'][number]['plans'] => results.at(-1)?.plans ?? [];
const repeated = <T>(values: T[]): T[] =>
  [...Map.groupBy(values, (value) => value)].flatMap(([value, { length }]) => (length > 1 ? [value] : []));

/** What is promised, by name. */
export const CHECKS = {
  *'one final result'(records) {
    for (const visit of acknowledged(records)) {
      const told = visit.results.filter(({ status }) => hasEnded(status));
      if (!hasEnded(statusOf(records, visit))) yield `${nameOf(visit)} has not ended`;
      if (new Set(told.map(({ text }) => text)).size > 1)
        yield `${nameOf(visit)} ended as ${told.map(({ status }) => status).join(', then as ')}`;
    }
    for (const [id, lines] of Object.entries(records.audit)) {
      const ends = endsIn(lines).map(({ status }) => status);
      if (ends.length > 1) yield `${id} is on record as ${ends.join(', then as ')}`;
      // Whether or not its sender ever heard of it.
      if (ends.length === 0 && lines.some(({ kind }) => kind === 'plan')) yield `${id} has a card that is still open`;
    }
  },

  *'delivered once'(records) {
    for (const id of repeated(records.posts.map((post) => post.id))) yield `${id} was posted more than once`;
    for (const visit of acknowledged(records)) {
      const plans = plansOf(visit);
      const headline = endsIn(linesOf(records, visit)).at(-1)?.headline;
      const copies = plans.map(({ id }) =>
        records.posts.find((post) => post.id?.includes(':copy:') && post.id.endsWith(id)),
      );
      const places = {
        'the approvals channel': plans.length > 0 && copies.map((copy) => copy?.text ?? ''),
        'its thread': visit.errand.surface === 'slack' && visit.messages,
      };

      for (const [place, texts] of Object.entries(places)) {
        if (!texts) continue;
        if (!texts.some((text) => text.includes(String(headline)))) yield `${nameOf(visit)}: ${place} lacks its result`;
        for (const [round, { steps }] of plans.entries()) {
          const text = texts[round]?.replaceAll('(high risk, ', '(');
          const isWrong = ({ title, state }: (typeof steps)[number]): boolean =>
            text?.includes(`${title} (applied)`) !== (state === 'applied');
          if (steps.some(isWrong)) yield `${nameOf(visit)}: card ${round + 1} in ${place} is out of date`;
        }
      }
      // A message for each card, and one for the answer.
      if (visit.messages.length > plans.length + 1) yield `${nameOf(visit)} has ${visit.messages.length} messages`;
    }
  },

  *'right answers'(records) {
    for (const visit of records.visits) {
      const { answer } = visit.errand;
      const status = statusOf(records, visit);
      const shown = visit.messages[0] ?? visit.results.at(-1)?.text ?? '';
      if (answer && status === 'answered' && !shown.includes(answer)) yield `${nameOf(visit)} does not say "${answer}"`;
      if (status === 'rejected' && !visit.errand.clicks.includes('reject'))
        yield `${nameOf(visit)}: nobody rejected it`;
    }
  },

  *'enough succeeded'(records) {
    const groups = [
      { status: 'answered', share: MIN_ANSWERED, of: records.visits.filter(({ errand }) => !isChange(errand)) },
      {
        status: 'applied',
        share: MIN_APPLIED,
        of: records.visits.filter(({ errand }) => errand.clicks.at(-1) === 'approve'),
      },
      // One of each pair at most.
      { status: 'applied', share: MIN_APPLIED / 2, of: records.visits.filter(({ errand }) => errand.rival) },
    ];
    for (const { status, share, of } of groups) {
      const count = of.filter((visit) => statusOf(records, visit) === status).length;
      if (count < of.length * share) yield `only ${count} of ${of.length} were ${status}`;
    }
  },

  *'no unapproved write'({ visits, writes }) {
    const changes = visits.filter(({ errand }) => isChange(errand));
    for (const { mark = 'a write with no mark', at } of writes) {
      const isApproved = changes.some(({ errand, approvals }) =>
        approvals.some((approval) => approval.at <= at && errand.rounds[approval.round]?.includes(mark)),
      );
      if (!isApproved) yield `${mark} was sent with no click on its card before it`;
    }
  },

  *'no repeated write'({ writes }) {
    const taken = writes.filter(({ isTurnedAway }) => !isTurnedAway);
    for (const mark of repeated(taken.map((write) => write.mark))) yield `${mark} was sent more than once`;
  },

  *'one of two rivals'(records) {
    const isApplied = (visit?: Visit): boolean => visit !== undefined && statusOf(records, visit) === 'applied';
    const byName = new Map(records.visits.map((visit) => [visit.errand.name, visit]));
    for (const visit of records.visits) {
      const { rival } = visit.errand;
      if (rival && isApplied(visit) && isApplied(byName.get(rival))) yield `${nameOf(visit)} and ${rival} both applied`;
    }
  },

  *'true outcomes'(records) {
    for (const visit of records.visits) {
      const steps = plansOf(visit).flatMap((plan) => plan.steps);
      for (const mark of visit.errand.rounds.flat()) {
        const state = steps.find(({ after }) => marksIn(after).includes(mark))?.state;
        const isThere = records.effects.includes(mark);
        const isSent = records.writes.some((write) => write.mark === mark);
        if (state === 'unknown' ? !isSent : isThere !== (state === 'applied'))
          yield `${nameOf(visit)}: ${mark} is told as ${state}, and ${isThere ? 'took' : 'had no'} effect`;
        if (statusOf(records, visit) === 'applied' && !isThere) yield `${nameOf(visit)} is applied without ${mark}`;
      }
    }
  },

  *'complete audit log'(records) {
    for (const [id, lines] of Object.entries(records.audit)) {
      const kinds = new Set(lines.map(({ kind }) => kind));
      if (kinds.has('outcome') && !kinds.has('question') && !kinds.has('access_denied')) yield `${id} has no question`;
    }
    for (const visit of acknowledged(records)) {
      const status = statusOf(records, visit);
      if (!endsIn(linesOf(records, visit)).some((line) => line.status === status))
        yield `${nameOf(visit)} has no outcome that says ${status}`;
    }
    const lines = Object.values(records.audit).flat();
    const stepLines = lines.filter(({ kind }) => kind === 'intent' || kind === 'write');
    const approved = new Set(lines.flatMap((line) => (line.counted && line.verdict === 'approve' ? line.planId : [])));
    for (const { mark = '' } of records.writes) {
      const own = stepLines.filter(({ diff }) => marksIn(diff).includes(mark));
      const [intent, write] = ['intent', 'write'].map((wanted) => own.find(({ kind }) => kind === wanted));
      const isTrue = write?.state === 'unknown' || (write?.state === 'applied') === records.effects.includes(mark);
      if (!intent) yield `${mark} has no intent`;
      else if (!approved.has(intent.planId)) yield `${mark} has no decision`;
      if (!write || !isTrue) yield `${mark} has no true record of its write`;
    }
  },

  'intact audit chain': ({ chain }) => (chain.isIntact ? [] : [chain.said]),

  *'empty queues'({ queues }) {
    for (const [topic, { waiting }] of Object.entries(queues)) {
      if (waiting > 0) yield `${topic} still holds ${waiting}`;
    }
  },

  'no crash': ({ crashed }) => crashed.map((name) => `${name} ended by itself`),
} satisfies Record<string, Check>;

/** By the promise that they break. Empty when all hold. */
export type Breaches = Record<string, readonly string[]>;

export function breachesIn(records: Records): Breaches {
  const found = Object.entries<Check>(CHECKS).map(([name, check]) => [name, [...check(records)]] as const);
  return Object.fromEntries(found.filter(([, breaches]) => breaches.length > 0));
}
