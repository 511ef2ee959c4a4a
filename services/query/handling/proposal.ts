import { OpsError, type Sealer } from '#libs/base';
import { requireRecent } from '#libs/gate';
import type { Evidence, Provenance, Request } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { Method } from '../context/recorder.ts';
import { Program, type PlannedWrites } from '../program/run.ts';

const MAX_JOURNAL_BYTES = 32_000_000;

const TOO_MUCH_READ = new OpsError(
  {
    en: 'The program read more than 32 MB, which is too much to keep until a decision. Have it ask for fewer rows or fields.',
    ko: '프로그램이 32MB 넘게 조회해 승인 때까지 보관할 수 없습니다. 조회할 행이나 필드를 줄여 주세요.',
  },
  { code: 'journal_too_large' },
);

export interface ProposalDeps extends Pick<Service, 'bus' | 'now'> {
  journalSealer: Sealer;
}

/** Proposes writes to the approval service. That service stores the encrypted program, but cannot decrypt it. */
export async function propose(
  { bus, journalSealer, now }: ProposalDeps,
  request: Request,
  { steps, program, unfinished }: PlannedWrites,
  { since, rounds, method, evidence }: { since: string; rounds: number; method: Method; evidence: Evidence },
): Promise<void> {
  requireRecent(since, request, now());
  const sealed = program && journalSealer.seal(program, 'journal');
  if (sealed && sealed.length > MAX_JOURNAL_BYTES) throw TOO_MUCH_READ;

  const round = rounds + 1;
  const { route, recipe } = method;
  const provenance = { route, recipe, evidence, unfinished, journal: sealed?.toString('base64') };
  await bus.publish('proposed', `${request.id}:${round}`, { request, round, steps, provenance });
}

export function unsealProgram(journalSealer: Sealer, { journal = '' }: Provenance): Program {
  return Program.parse(journalSealer.open(Buffer.from(journal, 'base64'), 'journal'));
}
