import type { Language } from '#libs/base';
import { bodyLines, cardHash, groupedBody, isLarge } from '#libs/changes';
import type { Answer, Card, CardStep, Notice, Reply } from '#libs/messages';
import { toCsv } from './csv.ts';
import { plainText } from './plain-text.ts';

interface ResultStep extends Pick<
  CardStep,
  'action' | 'instance' | 'before' | 'after' | 'highRisk' | 'state' | 'forMs' | 'endsAt' | 'extends' | 'isLifted'
> {
  title: string;
  undoable: boolean;
  warnings: string[];
  note: string | undefined;
  impact: { text: string; wide: string[] } | undefined;
}

interface ResultPlan extends Pick<
  Card,
  'id' | 'kind' | 'state' | 'requester' | 'expiresAt' | 'highRisk' | 'needsSecondPerson' | 'decidedBy' | 'stopped'
> {
  warnings: string[];
  /** For a large plan: its steps and warnings as lines of text, with like ones grouped. */
  summary: string[] | undefined;
  steps: ResultStep[];
}

/** A reply as the HTTP API and the CLI give it. */
export interface Result extends Pick<
  Reply,
  'status' | 'route' | 'form' | 'choices' | 'data' | 'programs' | 'evidence'
> {
  id: string;
  /** The reply as plain text, notices included. */
  text: string;
  /** The tables of an export, which `text` then leaves out. */
  csv?: string;
  /** An export in another format. */
  file?: Answer['file'];
  /** The plan that awaits a decision. */
  approval?: ResultPlan & { hash: string };
  /** Every plan of the request, oldest first, with each step's outcome. */
  plans?: ResultPlan[];
  /** The changes that can be asked for from this result, by their `number`. */
  offers?: { number: number; label: string }[];
  /** Later news of the change, oldest first. */
  notices?: (Pick<Notice, 'at' | 'kind'> & { text: string })[];
}

export function toResult(reply: Reply): Result {
  const { request, status, route, answer, data, isExport, evidence, cards } = reply;
  const pending = cards?.find(({ state }) => state === 'pending');
  return {
    id: request.id,
    status,
    route,
    text: plainText(isExport ? { ...reply, answer: { ...answer, tables: [] } } : reply),
    csv: isExport && !answer.file ? toCsv(answer.tables ?? []) : undefined,
    file: answer.file,
    form: reply.form,
    choices: reply.choices,
    data,
    programs: reply.programs,
    approval: pending && { ...toResultPlan(pending, request.language), hash: cardHash(pending) },
    plans: cards?.map((card) => toResultPlan(card, request.language)),
    offers: reply.offers?.map(({ label }, index) => ({ number: index + 1, label })),
    notices: reply.notices?.map(({ at, kind, text }) => ({ at, kind, text: text[request.language] })),
    evidence,
  };
}

function toResultPlan(card: Card, language: Language): ResultPlan {
  const { id, kind, state, requester, expiresAt, highRisk, needsSecondPerson, decidedBy, stopped } = card;
  const warnings = card.warnings.map((warning) => warning[language]);
  const steps = card.steps.map((step) => toResultStep(step, language));
  const summary = isLarge(card) ? bodyLines(groupedBody(card, language)) : undefined;
  return {
    id,
    kind,
    state,
    requester,
    expiresAt,
    highRisk,
    needsSecondPerson,
    decidedBy,
    stopped,
    warnings,
    summary,
    steps,
  };
}

function toResultStep(step: CardStep, language: Language): ResultStep {
  const { action, instance, title, before, after, highRisk, state, irreversible, note, forMs, impact, isLifted } = step;
  const warnings = step.warnings.map((warning) => warning[language]);
  return {
    action,
    instance,
    title: title[language],
    before,
    after,
    undoable: !irreversible,
    highRisk,
    warnings,
    state,
    isLifted,
    note: note?.[language],
    forMs,
    endsAt: step.endsAt,
    extends: step.extends,
    impact: impact && { text: impact.text[language], wide: impact.wide.map((reason) => reason[language]) },
  };
}
