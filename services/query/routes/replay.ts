import { OpsError } from '#libs/base';
import { cardsReply, failureAfter } from '#libs/changes';
import type { Applied, Classified, ReplyBody } from '#libs/messages';
import type { RequestContext } from '../context/context.ts';
import { handleRequest, type HandlingDeps } from '../handling/handle-request.ts';
import { unsealProgram } from '../handling/proposal.ts';
import { programError } from '../program/errors.ts';
import { withResponses } from '../program/journal.ts';
import { runProgram, type PlannedWrites, type ProgramDeps } from '../program/run.ts';

const DIVERGED = new OpsError(
  {
    en: 'Given the real results of its changes, the program took another course than the one that was approved.',
    ko: '변경의 실제 결과를 받은 프로그램이 승인된 것과 다르게 진행했습니다.',
  },
  { code: 'replay_diverged' },
);

/**
 * After a round is applied, runs its program again. The journal answers the calls that were made before, and the
 * program then continues to its answer or to its next round of writes.
 */
export function replay(deps: HandlingDeps & ProgramDeps, applied: Applied, stopping: AbortSignal): Promise<void> {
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
  return handleRequest(deps, classified, stopping, (context) => continueProgram(deps, context, applied), {
    since: cards.at(-1)?.decidedAt ?? at,
    rounds: round,
    evidence: provenance.evidence,
    failure: (error) => replayFailure(applied, error),
  });
}

async function continueProgram(
  deps: ProgramDeps & Pick<HandlingDeps, 'journalSealer'>,
  context: RequestContext,
  applied: Applied,
): Promise<ReplyBody | PlannedWrites> {
  const { request, round, cards, provenance, responses } = applied;
  context.recorder.begin({ route: provenance.route });
  const program = unsealProgram(deps.journalSealer, provenance);
  const journal = withResponses(program.journal, responses);
  const { result, plan, diverged, answerFor } = await runProgram(deps, context, { ...program, journal });
  if (diverged) throw DIVERGED;
  if (plan) return plan;
  if (result.kind !== 'returned' && result.kind !== 'observed') throw programError(result);

  const answer = result.value === undefined || result.value === null ? undefined : answerFor(result.value);
  return { ...cardsReply(cards, request, answer), stage: { phase: 'settled', round }, data: result.value };
}

/** The reply when the program cannot go on. It still shows the steps that were applied. */
export function replayFailure({ request, round, cards, provenance }: Applied, error: OpsError): ReplyBody {
  const { route, evidence } = provenance;
  return { ...failureAfter(cards, error, request), stage: { phase: 'settled', round }, route, evidence };
}
