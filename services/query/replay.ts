import { OpsError, type Phrase } from '#libs/base';
import { cardsReply, stoppedAfter } from '#libs/changes';
import type { Applied, Classified, ReplyBody } from '#libs/messages';
import { attend } from './attend.ts';
import type { Inquiry, Workshop } from './inquiry.ts';
import { errorOf } from './program/ending.ts';
import { withResponses } from './program/journal.ts';
import { runProgram, type Plan } from './program/run.ts';
import { programOf } from './proposal.ts';

const DIVERGED = new OpsError(
  {
    en: 'Given the real results of its changes, the program took another course than the one that was approved.',
    ko: '변경의 실제 결과를 받은 프로그램이 승인된 것과 다르게 진행했습니다.',
  },
  { code: 'replay_diverged' },
);

/** Runs a program from the top against its journal, on to its answer or its next round. Nothing is sent here. */
export function replay(workshop: Workshop, applied: Applied, stopping: AbortSignal): Promise<void> {
  const { request, round, at, cards, provenance } = applied;
  const { modelCalls, tokens } = provenance.evidence;
  const classified: Classified = {
    request,
    history: [],
    intent: 'write',
    topics: [],
    nearest: [],
    usage: { modelCalls, tokens },
  };
  return attend(workshop, classified, stopping, (inquiry) => goOn(inquiry, applied), {
    since: cards.at(-1)?.decidedAt ?? at,
    rounds: round,
    evidence: provenance.evidence,
    failure: ({ phrase }) => cutShort(applied, phrase),
  });
}

async function goOn(inquiry: Inquiry, applied: Applied): Promise<ReplyBody | Plan> {
  const { request, round, cards, provenance, responses } = applied;
  inquiry.logbook.begin({ route: provenance.route });
  const program = programOf(inquiry.service, provenance);
  const journal = withResponses(program.journal, responses);
  const { ending, plan, diverged, answerFor } = await runProgram(inquiry, { ...program, journal });
  if (diverged) throw DIVERGED;
  if (plan) return plan;
  if (ending.kind !== 'returned' && ending.kind !== 'observed') throw errorOf(ending);

  const result = ending.value === undefined || ending.value === null ? undefined : answerFor(ending.value);
  return { ...cardsReply(cards, request, result), stage: { phase: 'settled', round }, data: ending.value };
}

/** Whatever becomes of the program, the steps that were applied are reported. */
export function cutShort({ request, round, cards, provenance }: Applied, reason: Phrase): ReplyBody {
  const { route, evidence } = provenance;
  return { ...stoppedAfter(cards, request, reason), stage: { phase: 'settled', round }, route, evidence };
}
