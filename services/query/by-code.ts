import { requestText, type ReplyBody } from '#libs/messages';
import type { Inquiry } from './inquiry.ts';
import { errorOf } from './program/ending.ts';
import { newProgram, runProgram, type Plan } from './program/run.ts';

export async function answerByCode(inquiry: Inquiry): Promise<ReplyBody | Plan> {
  inquiry.logbook.begin({ route: 'code' });
  const program = await newProgram(inquiry, requestText(inquiry.request));
  const { ending, plan, answerFor } = await runProgram(inquiry, program);
  if (plan) return plan;
  if (ending.kind !== 'returned' && ending.kind !== 'observed') throw errorOf(ending);

  const answer = answerFor(ending.value);
  const printed = ending.logs.length > 0 ? [ending.logs.join('\n')] : [];
  return {
    status: 'answered',
    data: ending.value,
    answer: { ...answer, paragraphs: [...(answer.paragraphs ?? []), ...printed] },
  };
}
