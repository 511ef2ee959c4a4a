import { wordsOf, type ReplyBody } from '#libs/messages';
import type { Inquiry } from './inquiry.ts';
import { errorOf, runProgram } from './program.ts';

export async function answerByCode(inquiry: Inquiry): Promise<ReplyBody> {
  inquiry.basis = { route: 'code' };
  const { ending, answerFor } = await runProgram(inquiry, wordsOf(inquiry.request));
  if (ending.kind !== 'returned' && ending.kind !== 'observed') throw errorOf(ending);

  const answer = answerFor(ending.value);
  const printed = ending.logs.length > 0 ? [ending.logs.join('\n')] : [];
  return {
    status: 'answered',
    data: ending.value,
    answer: { ...answer, paragraphs: [...(answer.paragraphs ?? []), ...printed] },
  };
}
