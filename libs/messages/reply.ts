import { z } from 'zod';
import { OpsError, type Phrase } from '#libs/base';
import { Answer, Triage } from './answer/answer.ts';
import { emptyEvidence, Evidence, evidenceLine, windowLines } from './answer/evidence.ts';
import { Amendments, Card } from './card.ts';
import { Choice, Form, Row } from './form.ts';
import { isUnattended } from './origin.ts';
import { isGranted, RecipeCall, Request, Revisit } from './request.ts';
import { Route } from './route.ts';
import { encodeStage, type Stage } from './stage.ts';
import { KeptNotice } from './timed.ts';

export const Status = z.enum([
  'working',
  'answered',
  'clarify',
  'refused',
  'failed',
  'awaiting_approval',
  'applied',
  'partly_applied',
  'rejected',
  'expired',
]);
export type Status = z.infer<typeof Status>;

/** The statuses in which a reply's evidence can count as complete: the request was handled, or awaits approval. */
const COMPLETE_STATUSES: Status[] = ['answered', 'awaiting_approval', 'applied', 'rejected'];

/** A change that a reader can ask for with one click. The click is that person's own request, and gets a card. */
export const Offer = z.object({
  label: z.string(),
  /** The change in words. They become the words of the request, and its card quotes them. */
  text: z.string(),
  /** The action that the recipe plans. An offer is left out where that action could not be approved. */
  action: z.string(),
  recipe: RecipeCall,
});
export type Offer = z.infer<typeof Offer>;

/** An undo or an extension that a reader can ask for with one click, when their words could mean several. */
export const RevisitOffer = z.object({ label: z.string(), revisit: Revisit });
export type RevisitOffer = z.infer<typeof RevisitOffer>;

/** Words that a reader can say with one click, such as "stop w3". They are read as if the reader had typed them. */
export const SayOffer = z.object({ label: z.string(), say: z.string() });
export type SayOffer = z.infer<typeof SayOffer>;

/** The most offers of one reply. Slack shows no more buttons than this in a row. */
export const MAX_OFFERS = 25;

export const Reply = z.object({
  request: Request,
  /** The reply's `Stage`, encoded as a number. A later stage has a higher number. */
  sequence: z.int(),
  status: Status,
  route: Route.optional(),
  answer: Answer,
  /** What the recipe or program returned, in full. */
  data: z.unknown().optional(),
  /** Set when the answer was asked for as a file. Each interface then hands over its `file`, or its tables as CSV. */
  isExport: z.literal(true).optional(),
  triage: Triage.optional(),
  evidence: Evidence,
  recipe: RecipeCall.optional(),
  /** The form that was read. With a `recipe`, it is the form that the recipe is a preset of. */
  form: Form.optional(),
  /** The first rows of the answer to `form`. */
  rows: z.array(Row).optional(),
  /** The drill-downs of `form`. With no `route`, they are the readings that are offered in place of an answer. */
  choices: z.array(Choice).optional(),
  offers: z.array(z.union([Offer, RevisitOffer, SayOffer])).optional(),
  /** The programs that ran to their end, in order. A model or the team wrote them. */
  programs: z.array(z.string()).optional(),
  /** One card for each round of changes so far, oldest first. `answer` then holds only what the cards do not say. */
  cards: z.array(Card).optional(),
  /** Later news of the change, oldest first. Ingest adds it when it reads a stored reply. */
  notices: z.array(KeptNotice).optional(),
  /** What this request's plan did to the cards of earlier requests, keyed by the ids of those requests. */
  amends: z.record(z.string(), Amendments).optional(),
});
export type Reply = z.infer<typeof Reply>;

/** A reply as a service writes it. `stage` defaults to `working` or `answered`, according to the status. */
export type ReplyBody = Pick<Reply, 'status' | 'answer'> &
  Partial<Omit<Reply, 'request' | 'sequence'>> & { stage?: Stage };

/** Whether a client can stop waiting. After such a reply, nothing more happens until a person acts. */
export function isFinal({ status }: Pick<Reply, 'status'>): boolean {
  return status !== 'working';
}

/** Whether a reply answers a read that could be run again, as a watch. */
export function isKeepable({ status, route, cards, evidence, request }: Reply): boolean {
  return status === 'answered' && route !== undefined && !cards && evidence.calls.length > 0 && !isUnattended(request);
}

export function replyTo(request: Request, { stage, ...body }: ReplyBody): Reply {
  const evidence = body.evidence ?? emptyEvidence(request.asOf);
  return {
    request,
    ...body,
    sequence: encodeStage(stage ?? { phase: isFinal(body) ? 'answered' : 'working' }),
    evidence: { ...evidence, complete: evidence.complete && COMPLETE_STATUSES.includes(body.status) },
  };
}

/** Builds a reply that consists only of a short text. */
export function textReply(status: Status, text: Phrase, { language }: Request): ReplyBody {
  return { status, answer: { headline: text[language] } };
}

/** Turns an error into a reply. The error says whether its status is `failed`, `refused` or `clarify`. */
export function failure(error: OpsError, request: Request): ReplyBody {
  return textReply(error.failure, error.phrase, request);
}

/** The error that the asker sees when their request failed every attempt and went to the dead-letter queue. */
export function givenUpError({ id }: Request): OpsError {
  return new OpsError(
    {
      en: `I could not finish this because of a fault inside opsgate. If it happens again, give an admin the request id ${id}.`,
      ko: `opsgate 내부 오류로 처리하지 못했습니다. 반복되면 관리자에게 요청 ID(${id})를 전달하세요.`,
    },
    { code: 'given_up' },
  );
}

/**
 * The reply to a request that went to the dead-letter queue. If an admin retries it, the answer replaces this reply.
 */
export function givenUpReply(request: Request): ReplyBody {
  return { ...failure(givenUpError(request), request), stage: { phase: 'unanswered' } };
}

/** Lists the sources that a reply used. A source that the asker is not granted gave no data, so it is left out. */
export function sourcesUsed({ request, evidence }: Reply): string[] {
  return [...new Set(evidence.calls.map(({ source }) => source))].filter((source) => isGranted(request.asker, source));
}

/**
 * Returns the lines that end an answer in every interface: its basis, its time windows and a summary of its evidence.
 */
export function footerLines({ request, route, recipe, answer, evidence, status }: Reply): string[] {
  if (route === undefined || status === 'working') return [];
  const made = {
    recipe: recipe ? { en: `recipe ${recipe.name}`, ko: `레시피 ${recipe.name}` } : { en: 'form', ko: '폼' },
    form: { en: 'form filled in by a model', ko: '모델이 채운 폼' },
    model: { en: 'model-written program', ko: '모델이 작성한 프로그램' },
    code: { en: 'your program', ko: '직접 작성한 프로그램' },
  }[route];
  const basis = (request.revisits?.to === 'extend' ? { en: 'extension', ko: '연장' } : made)[request.language];
  // A comparison gives its two windows as facts, to say which is which.
  const isSaid = (line: string): boolean => !!answer.facts?.some(({ value }) => line.endsWith(`: ${value}`));
  const windows = windowLines(evidence, request).filter((line) => !isSaid(line));
  return [...(evidence.basis ?? []), ...windows, evidenceLine(evidence, basis, request)];
}
