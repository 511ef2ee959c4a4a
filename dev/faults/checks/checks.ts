import { isChange, marksIn } from '../traffic/scenarios.ts';
import { hasEnded, type Transcript } from '../traffic/transcript.ts';
import { finalOutcomes, auditLinesFor, latestStatus, type Records } from './records.ts';

/** Yields one line for each violation. */
type Check = (records: Records) => Iterable<string>;

/** The least shares of requests that must succeed. A run in which everything fails would pass every other check. */
const MIN_ANSWERED = 1 / 2;
const MIN_APPLIED = 1 / 4;

const acknowledged = ({ transcripts }: Records): Transcript[] =>
  transcripts.filter(({ isAcknowledged }) => isAcknowledged);
const label = ({ scenario, id }: Transcript): string => `${scenario.name} (${scenario.surface}, ${id})`;
const latestPlans = ({ results }: Transcript): Transcript['results'][number]['plans'] => results.at(-1)?.plans ?? [];
const repeated = <T>(values: T[]): T[] =>
  [...Map.groupBy(values, (value) => value)].flatMap(([value, { length }]) => (length > 1 ? [value] : []));

/** opsgate's guarantees, each as a check of a run's records. */
export const CHECKS = {
  *'one final result'(records) {
    for (const transcript of acknowledged(records)) {
      const told = transcript.results.filter(({ status }) => hasEnded(status));
      if (!hasEnded(latestStatus(records, transcript))) yield `${label(transcript)} has not ended`;
      if (new Set(told.map(({ text }) => text)).size > 1)
        yield `${label(transcript)} ended as ${told.map(({ status }) => status).join(', then as ')}`;
    }
    for (const [id, lines] of Object.entries(records.audit)) {
      const ends = finalOutcomes(lines).map(({ status }) => status);
      if (ends.length > 1) yield `${id} is on record as ${ends.join(', then as ')}`;
      // This also covers a request whose sender never learned its id.
      if (ends.length === 0 && lines.some(({ kind }) => kind === 'plan')) yield `${id} has a card that is still open`;
    }
  },

  *'delivered once'(records) {
    for (const id of repeated(records.posts.map((post) => post.id))) yield `${id} was posted more than once`;
    for (const transcript of acknowledged(records)) {
      const plans = latestPlans(transcript);
      const headline = finalOutcomes(auditLinesFor(records, transcript)).at(-1)?.headline;
      const copies = plans.map(({ id }) =>
        records.posts.find((post) => post.id?.includes(':copy:') && post.id.endsWith(id)),
      );
      const places = {
        'the approvals channel': plans.length > 0 && copies.map((copy) => copy?.text ?? ''),
        'its thread': transcript.scenario.surface === 'slack' && transcript.messages,
      };

      for (const [place, texts] of Object.entries(places)) {
        if (!texts) continue;
        if (!texts.some((text) => text.includes(String(headline))))
          yield `${label(transcript)}: ${place} lacks its result`;
        for (const [round, { steps }] of plans.entries()) {
          const text = texts[round]?.replaceAll('(high risk, ', '(');
          const isWrong = ({ title, state }: (typeof steps)[number]): boolean =>
            text?.includes(`${title} (applied)`) !== (state === 'applied');
          if (steps.some(isWrong)) yield `${label(transcript)}: card ${round + 1} in ${place} is out of date`;
        }
      }
      // A message for each card, and one for the answer.
      if (transcript.messages.length > plans.length + 1)
        yield `${label(transcript)} has ${transcript.messages.length} messages`;
    }
  },

  *'right answers'(records) {
    for (const transcript of records.transcripts) {
      const { answer } = transcript.scenario;
      const status = latestStatus(records, transcript);
      const shown = transcript.messages[0] ?? transcript.results.at(-1)?.text ?? '';
      if (answer && status === 'answered' && !shown.includes(answer))
        yield `${label(transcript)} does not say "${answer}"`;
      if (status === 'rejected' && !transcript.scenario.clicks.includes('reject'))
        yield `${label(transcript)}: nobody rejected it`;
    }
  },

  *'enough succeeded'(records) {
    const groups = [
      {
        status: 'answered',
        share: MIN_ANSWERED,
        of: records.transcripts.filter(({ scenario }) => !isChange(scenario)),
      },
      {
        status: 'applied',
        share: MIN_APPLIED,
        of: records.transcripts.filter(({ scenario }) => scenario.clicks.at(-1) === 'approve'),
      },
      // Only one of two rivals can be applied, so half the share is enough.
      { status: 'applied', share: MIN_APPLIED / 2, of: records.transcripts.filter(({ scenario }) => scenario.rival) },
    ];
    for (const { status, share, of } of groups) {
      const count = of.filter((transcript) => latestStatus(records, transcript) === status).length;
      if (count < of.length * share) yield `only ${count} of ${of.length} were ${status}`;
    }
  },

  *'no unapproved write'({ transcripts, writes }) {
    const changes = transcripts.filter(({ scenario }) => isChange(scenario));
    for (const { mark = 'a write with no mark', at } of writes) {
      const isApproved = changes.some(({ scenario, approvals }) =>
        approvals.some((approval) => approval.at <= at && scenario.rounds[approval.round]?.includes(mark)),
      );
      if (!isApproved) yield `${mark} was sent with no click on its card before it`;
    }
  },

  *'no repeated write'({ writes }) {
    const taken = writes.filter(({ isRateLimited }) => !isRateLimited);
    for (const mark of repeated(taken.map((write) => write.mark))) yield `${mark} was sent more than once`;
  },

  *'one of two rivals'(records) {
    const isApplied = (transcript?: Transcript): boolean =>
      transcript !== undefined && latestStatus(records, transcript) === 'applied';
    const byName = new Map(records.transcripts.map((transcript) => [transcript.scenario.name, transcript]));
    for (const transcript of records.transcripts) {
      const { rival } = transcript.scenario;
      if (rival && isApplied(transcript) && isApplied(byName.get(rival)))
        yield `${label(transcript)} and ${rival} both applied`;
    }
  },

  *'true outcomes'(records) {
    for (const transcript of records.transcripts) {
      const steps = latestPlans(transcript).flatMap((plan) => plan.steps);
      for (const mark of transcript.scenario.rounds.flat()) {
        const state = steps.find(({ after }) => marksIn(after).includes(mark))?.state;
        const isThere = records.effects.includes(mark);
        const isSent = records.writes.some((write) => write.mark === mark);
        if (state === 'unknown' ? !isSent : isThere !== (state === 'applied'))
          yield `${label(transcript)}: ${mark} is told as ${state}, and ${isThere ? 'took' : 'had no'} effect`;
        if (latestStatus(records, transcript) === 'applied' && !isThere)
          yield `${label(transcript)} is applied without ${mark}`;
      }
    }
  },

  *'complete audit log'(records) {
    for (const [id, lines] of Object.entries(records.audit)) {
      // A refused question is recorded as `access_denied`. So is a refused click, which has a `button`.
      const isAsked = lines.some(({ kind, button }) => kind === 'question' || (kind === 'access_denied' && !button));
      if (!isAsked && lines.some(({ kind }) => kind === 'outcome')) yield `${id} has no question`;
    }
    for (const transcript of acknowledged(records)) {
      const status = latestStatus(records, transcript);
      if (!finalOutcomes(auditLinesFor(records, transcript)).some((line) => line.status === status))
        yield `${label(transcript)} has no outcome that says ${status}`;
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

/** What went wrong, by the name of the check. Empty when all pass. */
export type Violations = Record<string, readonly string[]>;

export function runChecks<Args extends unknown[]>(
  checks: Record<string, (...args: Args) => Iterable<string>>,
  ...args: Args
): Violations {
  const found = Object.entries(checks).map(([name, check]) => [name, [...check(...args)]] as const);
  return Object.fromEntries(found.filter(([, violations]) => violations.length > 0));
}

export const findViolations = (records: Records): Violations => runChecks(CHECKS, records);
