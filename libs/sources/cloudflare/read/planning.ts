import { OpsError, type Phrase } from '#libs/base';
import { predicted } from '#libs/sandbox';
import type { Change, Planned, Run } from '#libs/sources/kit';
import type { Fields, Lookup, RequestedChange } from '../catalog/actions/definition.ts';
import type { Planner } from '../catalog/change-recipes/define.ts';
import { ForbiddenCall, malformed } from '../catalog/forbidden.ts';
import { matchWrite, type MatchedWrite } from '../catalog/rules/writes.ts';
import { openApi, type ConnectedInstances } from './api.ts';
import { findConnection } from './directory/instances.ts';
import { ignoringPlan, SOURCE } from './http/connection.ts';
import { success } from './http/envelope.ts';

/** Every write adds an entry to Cloudflare's audit log, so every write affects a read of it. */
const AUDIT_LOGS = '/accounts/[^/]+/(?:audit_logs|logs/audit)';

type Read = Lookup['get'];

/** A footprint reads only to narrow what a program must wait for. A recipe waits for nothing, so it is spared that. */
const UNREAD: Read = async () => undefined;

export interface Planning extends Planner {
  plan(write: MatchedWrite): Promise<Planned>;
}

/** Turns the writes of one run into steps of its plan. Nothing here can send a write. */
export function openPlanning(run: Run, connected: ConnectedInstances, protectedZones: string[]): Planning {
  const lookup = openLookup(run, connected);
  const first = findConnection(connected.connections, undefined);
  let queue: Promise<unknown> = Promise.resolve();

  async function toChange(
    { action, account, args, forMs }: RequestedChange,
    summary: string,
    read: Read,
  ): Promise<Change> {
    const change = { action: action.name, args, forMs, summary };
    const parsed = action.args.safeParse(args);
    // The gate will refuse these invalid arguments. If the policy disables the action, the gate refuses that first.
    if (!parsed.success) return { ...change, target: summary, affects: [] };
    const { target, affects, result } = await action.footprint(parsed.data, (path) => read(account, path));
    return {
      ...change,
      target,
      affects: [...affects, AUDIT_LOGS].map((pattern) => new RegExp(`^(?:${pattern})$`, 'i')),
      prediction: success(predicted(result)),
    };
  }

  async function planOne(write: MatchedWrite, read: Read): Promise<Planned> {
    const { summary } = write;
    run.requireChanges({ source: SOURCE, instance: first.instance, summary });
    try {
      const requested = await write.recognize(lookup);
      return run.plan(
        { source: SOURCE, instance: requested.account.instance },
        await toChange(requested, summary, read),
      );
    } catch (error) {
      // Hand the forbidden call to the gate, which throws and puts the attempt in the audit log.
      if (error instanceof ForbiddenCall) await first.call(run, error.toCallClass(summary), false);
      throw error;
    }
  }

  /** Plans writes one at a time, so steps keep the order of their calls, however long each write takes to recognize. */
  function plan(write: MatchedWrite, read: Read): Promise<Planned> {
    const planned = queue.then(() => planOne(write, read));
    queue = planned.catch(() => undefined);
    return planned;
  }

  function write(method: 'POST' | 'PATCH', path: string, body: Fields): Promise<Planned> {
    const matched = matchWrite({ method, path, body });
    if (!matched) throw new Error('A recipe asked for a write that is no action');
    return plan(matched, UNREAD);
  }

  return {
    ...lookup,
    api: openApi({ ...ignoringPlan(run), incomplete: refuseIncomplete }, connected),
    forgetZones: () => connected.directory.forgetLists(),
    protectedZones,
    clock: { asOf: run.asOf, timezone: run.timezone },
    plan: (matched) => plan(matched, (account, path) => lookup.get(account, path)),
    post: (path, body) => write('POST', path, body),
    patch: (path, body) => write('PATCH', path, body),
    change: (requested) => plan({ summary: requested.action.name, recognize: async () => requested }, UNREAD),
  };
}

function refuseIncomplete({ en, ko }: Phrase): never {
  throw new OpsError(
    {
      en: `I planned nothing, because I could not read all that the change is about. ${en}`,
      ko: `변경 대상을 모두 조회하지 못해 아무것도 계획하지 않았습니다. ${ko}`,
    },
    { code: 'targets_incomplete' },
  );
}

function openLookup(run: Run, connected: ConnectedInstances): Lookup {
  const api = openApi(ignoringPlan(run), connected);
  return {
    get: (account, path) => api.get(account, path),
    accounts: () => api.accounts(),
    zone: (name) => connected.directory.find(run, name),
    directory: () => connected.directory.zones(run),

    async zoneById(id = '') {
      const zone = await connected.directory.byId(run, id);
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
