import type { CallToolResult } from '@modelcontextprotocol/server';
import type { OpsError } from '#libs/base';
import type { Evidence, Reply } from '#libs/messages';
import { toResult, type Result } from '#libs/replies';
import type { AgentTokens } from './tokens.ts';
import { fit } from './fit.ts';
import { awaitsPerson, REPEATED, STILL_WORKING, wasCut } from './wording.ts';

/** The size limit of a result, in characters of JSON. A result has to fit in a model's context beside other work. */
const MAX_CHARS = 40_000;
/** The part of `MAX_CHARS` that is reserved for the notice of what was cut. */
const NOTICE_CHARS = 2_500;
const MAX_CUTS_NAMED = 3;
const MAX_CUT_CHARS = 100;
const MAX_CALLS_LISTED = 20;

/** A result as an agent gets it. */
export interface AgentResult extends Pick<Result, 'id' | 'status' | 'route' | 'form' | 'text' | 'data' | 'plans'> {
  approval?: NonNullable<Result['plans']>[number];
  evidence: Evidence & { callCount: number };
}

export async function toAgentResult(stored: Reply, agentTokens: AgentTokens, repeated = false): Promise<AgentResult> {
  const reply = await agentTokens.reveal(stored);
  const { language } = reply.request;
  const { id, status, route, text } = toResult(proseOnly(reply));
  const plans = toResult(reply).plans ?? [];
  const approval = plans.find(({ state }) => state === 'pending');
  const decided = plans.filter((plan) => plan !== approval);
  const { calls, basis: _basis, ...evidence } = reply.evidence;
  const advice = [repeated && REPEATED, approval && awaitsPerson(approval.id), status === 'working' && STILL_WORKING];

  // Personal data is replaced with tokens before the result is cut, because half an address would not be recognized.
  const hidden = agentTokens.hide({
    text: [...advice.flatMap((phrase) => (phrase ? phrase[language] : [])), text].join('\n\n'),
    form: reply.form,
    data: reply.data,
    approval,
    plans: decided.length > 0 ? decided : undefined,
    evidence: { ...evidence, calls: calls.slice(0, MAX_CALLS_LISTED), callCount: calls.length },
  });
  const { value, cuts } = fit(hidden, MAX_CHARS - NOTICE_CHARS);
  const view: AgentResult = { id, status, route, ...(value as typeof hidden) };
  await agentTokens.remember(view);
  if (cuts.length === 0) return view;

  const named = cuts.slice(0, MAX_CUTS_NAMED).map((cut) => cut.slice(-MAX_CUT_CHARS).toWellFormed());
  const notice = wasCut([...named, ...(cuts.length > MAX_CUTS_NAMED ? ['…'] : [])].join('; '))[language];
  const notices = [...view.evidence.notices, notice];
  return { ...view, text: `${view.text}\n! ${notice}`, evidence: { ...view.evidence, complete: false, notices } };
}

/**
 * Removes from the reply's text whatever the agent also gets as JSON. In text, a value loses the field name that marks
 * it as personal or secret. The cards and offers are removed too, because their text holds commands that are meant for
 * people.
 */
function proseOnly(reply: Reply): Reply {
  const { reading, headline, paragraphs } = reply.answer;
  return {
    ...reply,
    answer: reply.data === undefined ? reply.answer : { reading, headline, paragraphs },
    evidence: { ...reply.evidence, basis: undefined },
    cards: undefined,
    offers: undefined,
  };
}

/** Some clients show a model only the text, and others only the structured content, so each holds everything. */
export function toToolResult(view: AgentResult): CallToolResult {
  const { text, ...rest } = view;
  return {
    content: [
      { type: 'text', text },
      { type: 'text', text: JSON.stringify(rest) },
    ],
    structuredContent: { ...view },
    isError: view.status === 'refused' || view.status === 'failed',
  };
}

/** Builds the tool result for a call that was turned away before it became a request. */
export function toToolFailure({ failure, code, message, retryAfterMs }: OpsError): CallToolResult {
  return {
    content: [{ type: 'text', text: message }],
    structuredContent: { status: failure, code, text: message, retryAfterMs },
    isError: true,
  };
}
