import { z } from 'zod';
import { Answer, emptyEvidence, Evidence, evidenceLine, windowLines } from '#libs/answer';
import { RecipeCall, Request } from './request.ts';

export const Status = z.enum(['working', 'answered', 'clarify', 'refused', 'failed']);
export type Status = z.infer<typeof Status>;

/** A reply replaces only one with a lower number. Progress counts up between these two. */
export const SEQUENCE = { first: 0, final: 1_000 };

export const Reply = z.object({
  request: Request,
  sequence: z.int(),
  status: Status,
  route: z.enum(['recipe', 'model', 'code']).optional(),
  answer: Answer,
  /** What the recipe or program returned, in full. */
  data: z.unknown().optional(),
  evidence: Evidence,
  recipe: RecipeCall.optional(),
  code: z.string().optional(),
});
export type Reply = z.infer<typeof Reply>;

export type ReplyBody = Pick<Reply, 'status' | 'answer'> & Partial<Omit<Reply, 'request'>>;

export function isFinal({ status }: Pick<Reply, 'status'>): boolean {
  return status !== 'working';
}

export function replyTo(request: Request, body: ReplyBody): Reply {
  const evidence = body.evidence ?? emptyEvidence(request.asOf);
  return {
    request,
    sequence: isFinal(body) ? SEQUENCE.final : SEQUENCE.first,
    ...body,
    evidence: { ...evidence, complete: evidence.complete && body.status === 'answered' },
  };
}

/** The windows and the line of evidence that close an answer on every surface. */
export function footerLines({ request, route, recipe, evidence, status }: Reply): string[] {
  if (route === undefined || status === 'working') return [];
  const basis = {
    recipe: { en: `recipe ${recipe?.name}`, ko: `레시피 ${recipe?.name}` },
    model: { en: 'model-written program', ko: '모델이 작성한 프로그램' },
    code: { en: 'your program', ko: '직접 작성한 프로그램' },
  }[route][request.language];
  return [...windowLines(evidence, request), evidenceLine(evidence, basis, request)];
}
