import { requestText, type ReplyBody } from '#libs/messages';
import type { RequestContext } from '../context/context.ts';
import { programError } from '../program/errors.ts';
import { newProgram, runProgram, type PlannedWrites, type ProgramDeps } from '../program/run.ts';

/** Runs the program that the caller sent. No model is involved. */
export async function answerByCode(deps: ProgramDeps, context: RequestContext): Promise<ReplyBody | PlannedWrites> {
  context.recorder.begin({ route: 'code' });
  const program = await newProgram(context, requestText(context.request));
  const { result, plan, answerFor } = await runProgram(deps, context, program);
  if (plan) return plan;
  if (result.kind !== 'returned' && result.kind !== 'observed') throw programError(result);

  const answer = answerFor(result.value);
  const printed = result.logs.length > 0 ? [result.logs.join('\n')] : [];
  return {
    status: 'answered',
    data: result.value,
    answer: { ...answer, paragraphs: [...(answer.paragraphs ?? []), ...printed] },
  };
}
