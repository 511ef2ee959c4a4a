// `opsgate watches`: lists and manages the watches that this key may.
import { OpsError } from '#libs/base';
import type { Environment } from '#libs/config';
import type { WatchStatus } from '#libs/messages';
import { textTable } from '#libs/replies';
import { connectClient } from '../client.ts';

const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

type Listed = WatchStatus & { said: Record<'tells' | 'when' | 'where' | 'standing', string> };
type Output = { json?: boolean };

const pathOf = (id: string): string => `/watches/${encodeURIComponent(id)}`;

function table(watches: Listed[]): string {
  const rows = watches.map(({ id, reading, said, nextRuns, owner }) => [
    id,
    reading,
    said.tells,
    said.when,
    said.where,
    said.standing,
    nextRuns[0] ?? '',
    owner,
  ]);
  return textTable([['Id', 'Reads', 'Posts', 'Runs', 'In', 'State', 'Next run', 'Owner'], ...rows]);
}

export async function listWatches(env: Environment, { json }: Output): Promise<void> {
  const watches = await connectClient(env).call<Listed[]>('GET', '/watches');
  console.log(json ? JSON.stringify(watches, undefined, 2) : watches.length > 0 ? table(watches) : 'No watches.');
}

export async function stepWatch(env: Environment, step: string, id: string, body?: object): Promise<void> {
  console.log(table([await connectClient(env).call<Listed>('POST', `${pathOf(id)}/${step}`, body)]));
}

export function snoozeWatch(env: Environment, id: string, length: string): Promise<void> {
  const [, count, unit = ''] = /^(\d{1,4})([mhdw])$/.exec(length) ?? [];
  const unitMs = UNIT_MS[unit];
  if (!unitMs) throw new OpsError('Give a length such as 30m, 2h, 1d or 1w.', { code: 'length_invalid' });
  return stepWatch(env, 'snooze', id, { until: new Date(Date.now() + Number(count) * unitMs).toISOString() });
}

export async function editWatch(env: Environment, id: string, words: string[]): Promise<void> {
  console.log(table([await connectClient(env).call<Listed>('PATCH', pathOf(id), { say: words.join(' ') })]));
}

export async function removeWatch(env: Environment, id: string): Promise<void> {
  await connectClient(env).call('DELETE', pathOf(id));
  console.log(`Removed ${id}.`);
}
