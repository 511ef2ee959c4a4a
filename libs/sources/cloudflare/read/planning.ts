import { OpsError } from '#libs/base';
import { predicted } from '#libs/sandbox';
import type { Change, Planned, Run } from '#libs/sources/kit';
import type { Planner } from '../catalog/actions/change-recipes.ts';
import type { Lookup, Wish } from '../catalog/actions/definition.ts';
import { malformed, Refusal } from '../catalog/forbidden.ts';
import { writeOf, type Write } from '../catalog/rules/writes.ts';
import { openApi, type Fleet } from './api.ts';
import { connectionOf } from './directory/instances.ts';
import { SOURCE, unordered } from './http/connection.ts';
import { success } from './http/envelope.ts';

/** Every write leaves an entry there. */
const AUDIT_LOGS = '/accounts/[^/]+/(?:audit_logs|logs/audit)';

export interface Planning extends Planner {
  plan(write: Write): Promise<Planned>;
}

/** Turns the writes of one run into steps of its plan. Nothing here can send one. */
export function openPlanning(run: Run, fleet: Fleet): Planning {
  const lookup = openLookup(run, fleet);
  const first = connectionOf(fleet.connections, undefined);
  let queue: Promise<unknown> = Promise.resolve();

  async function changeOf({ action, account, args }: Wish, summary: string): Promise<Change> {
    const change = { action: action.name, args, summary };
    const parsed = action.args.safeParse(args);
    // The gate refuses these arguments, or before that the action itself if the policy has it off.
    if (!parsed.success) return { ...change, target: summary, affects: [] };
    const { target, affects, result } = await action.footprint(parsed.data, (path) => lookup.get(account, path));
    return {
      ...change,
      target,
      affects: [...affects, AUDIT_LOGS].map((pattern) => new RegExp(`^(?:${pattern})$`, 'i')),
      prediction: success(predicted(result)),
    };
  }

  async function planOne(write: Write): Promise<Planned> {
    const { summary } = write;
    run.requireChanges({ source: SOURCE, instance: first.instance, summary });
    try {
      const wish = await write.recognize(lookup);
      return run.plan({ source: SOURCE, instance: wish.account.instance }, await changeOf(wish, summary));
    } catch (error) {
      // Only the gate refuses, so that the attempt is on record.
      if (error instanceof Refusal) await first.call(run, error.verdict(summary), false);
      throw error;
    }
  }

  /** One at a time, so that steps keep the order of their calls however long each takes to recognize. */
  function plan(write: Write): Promise<Planned> {
    const planned = queue.then(() => planOne(write));
    queue = planned.catch(() => undefined);
    return planned;
  }

  return {
    ...lookup,
    plan,
    post(path, body) {
      const write = writeOf({ method: 'POST', path, body });
      if (!write) throw new Error('A recipe asked for a write that is no action');
      return plan(write);
    },
  };
}

function openLookup(run: Run, fleet: Fleet): Lookup {
  const api = openApi(unordered(run), fleet);
  return {
    get: (account, path) => api.get(account, path),
    accounts: () => api.accounts(),
    zone: (name) => fleet.directory.find(run, name),
    directory: () => fleet.directory.zones(run),

    async zoneById(id = '') {
      const zone = await fleet.directory.byId(run, id);
      if (!zone) throw malformed(`No zone has the id ${id}. Use (await cloudflare.zone(name)).id.`);
      return zone;
    },

    async accountById(id) {
      const accounts = await api.accounts();
      const [account, another] = accounts.filter((one) => id === undefined || one.id === id);
      if (!account) throw malformed('That is not an account that opsgate reaches. Use accountId.');
      if (!another) return account;
      const names = accounts.map(({ name }) => name).join(', ');
      throw new OpsError(
        { en: `In which account? There are: ${names}.`, ko: `어느 계정에서 진행할까요? 계정 목록: ${names}` },
        { code: 'account_unknown', failure: 'clarify' },
      );
    },
  };
}
