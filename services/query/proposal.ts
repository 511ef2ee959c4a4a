import type { Evidence } from '#libs/answer';
import { OpsError } from '#libs/errors';
import { createSealer } from '#libs/keys';
import type { Provenance, ReplyBody } from '#libs/messages';
import type { Service } from '#libs/service';
import type { Inquiry, Plan, Start } from './inquiry.ts';
import { Program } from './program.ts';

const MAX_JOURNAL_BYTES = 32_000_000;

const TOO_MUCH_READ = new OpsError(
  {
    en: 'The program read more than 32 MB, which is too much to keep until a decision. Have it ask for fewer rows or fields.',
    ko: '프로그램이 32MB 넘게 조회해 승인 때까지 보관할 수 없습니다. 조회할 행이나 필드를 줄여 주세요.',
  },
  { code: 'journal_too_large' },
);

/** Hands a plan to the approval service, which keeps the sealed journal with it. Gives a reply only if it cannot. */
export async function propose(
  inquiry: Inquiry,
  { steps, program, unfinished }: Plan,
  start: Start,
  evidence: Evidence,
): Promise<ReplyBody | undefined> {
  const { service, request, basis } = inquiry;
  const sealed = program && createSealer(service.key('journals')).seal(program, 'journal');
  if (sealed && sealed.length > MAX_JOURNAL_BYTES) return start.failure(TOO_MUCH_READ);

  const round = start.rounds + 1;
  const provenance = {
    route: basis.route,
    recipe: basis.recipe,
    evidence,
    unfinished,
    journal: sealed?.toString('base64'),
  };
  await service.bus.publish('proposed', `${request.id}:${round}`, { request, round, steps, provenance });
  return undefined;
}

export function programOf(service: Service, { journal = '' }: Provenance): Program {
  return Program.parse(createSealer(service.key('journals')).open(Buffer.from(journal, 'base64'), 'journal'));
}
