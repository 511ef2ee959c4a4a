import { commandName } from '#libs/base';
import { laterOutcome } from '#libs/changes';
import type { Environment } from '#libs/config';
import { textTable, type Result } from '#libs/replies';
import { connectClient } from '../client.ts';
import { printResult } from './ask.ts';

interface Output {
  json?: boolean;
}

export async function listApprovals(env: Environment, { json }: Output): Promise<void> {
  const listing = await connectClient(env).call<{ frozen: boolean; pending: Result[]; past: Result[] }>(
    'GET',
    '/approvals',
  );
  const { frozen, pending, past } = listing;
  if (json) return console.log(JSON.stringify(listing, undefined, 2));

  const rows = past.map(({ evidence, status, plans = [] }) => {
    const [first, ...more] = plans.flatMap(({ steps }) => steps);
    const { id = '', requester = '' } = plans.at(-1) ?? {};
    return [
      id,
      evidence.asOf.slice(0, 'yyyy-mm-ddThh:mm'.length),
      requester,
      laterOutcome(plans) ?? status,
      `${first?.title}${more.length > 0 ? ` (+${more.length})` : ''}`,
    ];
  });
  const sections = [
    frozen && `Changes are frozen. Lift that with: ${commandName()} approvals unfreeze`,
    ...(pending.length > 0 ? pending.map(({ text }) => text) : ['No plan is waiting for a decision.']),
    rows.length > 0 && textTable([['Plan', 'Asked (UTC)', 'Requester', 'Outcome', 'Change'], ...rows]),
  ];
  console.log(sections.filter(Boolean).join(`\n\n${'─'.repeat(40)}\n\n`));
}

export async function decide(
  env: Environment,
  decision: 'approve' | 'reject' | 'stop',
  planId: string,
  output: Output,
): Promise<void> {
  const result = await connectClient(env).settle(`/approvals/${encodeURIComponent(planId)}`, { decision });
  printResult(result, output);
  // Someone else may have decided the other way first, or the approval service may not have acted yet.
  const { state, stopped } = result.plans?.find(({ id }) => id === planId.trim().toLowerCase()) ?? {};
  // A stopped plan is only partly applied, which is just what a stop asks for.
  if (decision === 'stop') process.exitCode = stopped ? 0 : 1;
  else if (state !== { approve: 'applied', reject: 'rejected' }[decision]) process.exitCode = 1;
}

export async function printDiff(env: Environment, planId: string): Promise<void> {
  const path = `/approvals/${encodeURIComponent(planId)}/diff?format=json`;
  process.stdout.write((await connectClient(env).call<{ text: string }>('GET', path)).text);
}

export async function undoOrResume(env: Environment, to: 'undo' | 'resume', id: string, output: Output): Promise<void> {
  printResult(await connectClient(env).settle(`/requests/${encodeURIComponent(id)}/${to}`), output);
}

export async function extend(
  env: Environment,
  id: string,
  { minutes, ...output }: Output & { minutes?: number },
): Promise<void> {
  printResult(await connectClient(env).settle(`/requests/${encodeURIComponent(id)}/extend`, { minutes }), output);
}

export async function takeOffer(env: Environment, id: string, number: number, output: Output): Promise<void> {
  printResult(await connectClient(env).settle(`/requests/${encodeURIComponent(id)}/offers/${number}`), output);
}

export async function freeze(env: Environment, frozen: boolean): Promise<void> {
  await connectClient(env).call(frozen ? 'POST' : 'DELETE', '/freeze');
  console.log(frozen ? 'Changes are frozen.' : 'Changes can be approved again.');
}
