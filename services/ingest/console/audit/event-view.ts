import { z } from 'zod';
import { clip, type Locale, type Phrase } from '#libs/base';
import { diffLines } from '#libs/changes';
import type { AuditEntry } from '#libs/runtime';
import type { EventView, Fact, Tone } from '../views.ts';

const MAX_SUMMARY_CHARS = 400;

export const LEVELS: Record<string, Tone> = { warn: 'warn', error: 'bad' };
const KINDS: Record<string, Tone> = { plan: 'waiting', decision: 'waiting', write: 'good' };

const Change = z.object({ action: z.string().optional(), before: z.unknown(), after: z.unknown() });
const Changes = z.union([z.array(Change), Change.transform((change) => [change])]).catch([]);
const Related = z.object({ requestId: z.string() });
const Messages = z.array(z.object({ role: z.string(), content: z.string() }));

/** The fields that make up the summary of each kind of event, in order. Any other kind shows all of its fields. */
const SUMMARY_FIELDS: Record<string, string[]> = {
  question: ['text', 'code', 'revisits', 'reason'],
  access_denied: ['text', 'reason'],
  classification: ['intent', 'recipe', 'by'],
  model: ['purpose', 'model', 'tokens', 'error'],
  program: ['recipe', 'code'],
  call: ['outcome', 'source', 'summary', 'ms'],
  plan: ['actions', 'highRisk'],
  decision: ['verdict', 'reason'],
  intent: ['actionText', 'title', 'zone', 'approver'],
  write: ['actionText', 'title', 'zone', 'state', 'approver', 'note'],
  undone: ['title', 'zone'],
  outcome: ['headline'],
  alert: ['state', 'name', 'sender'],
};

/** Wording for the fields whose value would be unclear on its own. */
const WORDINGS: Record<string, (value: string) => Phrase> = {
  by: (by) => ({ en: `by ${by}`, ko: `분류: ${by}` }),
  ms: (ms) => ({ en: `${Math.round(Number(ms))} ms`, ko: `${Math.round(Number(ms))} ms` }),
  tokens: (tokens) => ({ en: `${tokens} tokens`, ko: `${tokens} 토큰` }),
  approver: (approver) => ({ en: `approved by ${approver}`, ko: `승인자 ${approver}` }),
  highRisk: () => ({ en: 'high risk', ko: '고위험' }),
};

/** Labels for the link to a related request, keyed by the event field that names that request. */
const RELATIONS: Record<string, Phrase> = {
  undoes: { en: 'The change that this undoes', ko: '되돌린 원래 변경' },
  undoneBy: { en: 'The undo', ko: '되돌리기 요청' },
};

const TEXTS: Record<string, Phrase> = {
  system: { en: 'Instructions to the model', ko: '모델에 준 지침' },
  sent: { en: 'What the model saw', ko: '모델이 본 내용' },
  reply: { en: "The model's reply", ko: '모델의 응답' },
  code: { en: 'Program', ko: '프로그램' },
};

export function eventView({ at, labels, event }: AuditEntry, { language }: Locale): EventView {
  const { kind, actor, request_id: requestId, place: _place, ...detail } = event;
  const changes = Changes.parse(detail.diff);
  const fields: AuditEntry['event'] = {
    ...detail,
    actions: [...new Set(changes.map(({ action }) => action))].join(', '),
    actionText: describeAction(detail)[language],
  };
  const parts =
    SUMMARY_FIELDS[asText(kind)]
      ?.filter((name) => fields[name])
      .map((name) => WORDINGS[name]?.(asText(fields[name]))[language] ?? shortName(fields[name])) ??
    Object.entries(detail).map(([name, value]) => `${name}: ${asText(value)}`);

  return {
    at,
    kind: asText(kind),
    tone: LEVELS[labels.level ?? ''] ?? KINDS[asText(kind)] ?? 'neutral',
    actor: asText(actor),
    requestId: asText(requestId),
    summary: clip(parts.join(' · '), MAX_SUMMARY_CHARS),
    related: Object.entries(RELATIONS).flatMap(([name, label]) => {
      const related = Related.safeParse(detail[name]).data;
      return related ? { ...related, label: label[language] } : [];
    })[0],
    diffs: changes.map(({ before, after }) => diffLines(before, after)),
    texts: Object.entries(TEXTS).flatMap(([name, label]): Fact[] =>
      detail[name] ? [{ label: label[language], value: transcript(detail[name]) }] : [],
    ),
    labels,
    json: JSON.stringify(event, undefined, 2),
  };
}

const asText = (value: unknown = ''): string => (typeof value === 'string' ? value : JSON.stringify(value));

/**
 * Names an event's action. An undo is recorded under the action of the step that it takes back, so it is labelled as an
 * undo. Otherwise it would look like a repeat of that step.
 */
function describeAction({ action, undoes, diff }: AuditEntry['event']): Phrase {
  const name = asText(action);
  if (!undoes) return { en: name, ko: name };
  return Change.safeParse(diff).data?.after === null
    ? { en: `removal, to undo ${name}`, ko: `삭제 (${name} 되돌리기)` }
    : { en: `restoration, to undo ${name}`, ko: `복원 (${name} 되돌리기)` };
}

/**
 * Shortens a field for the summary. A recipe call becomes its name. An undo or resume becomes its verb and request id.
 */
function shortName(value: unknown): string {
  const { name, to, id } = z.record(z.string(), z.unknown()).catch({}).parse(value);
  return to ? `${asText(to)} ${asText(id)}` : asText(name ?? value);
}

function transcript(value: unknown): string {
  const messages = Messages.safeParse(value).data;
  return messages?.map(({ content }) => content).join('\n\n') ?? asText(value);
}
