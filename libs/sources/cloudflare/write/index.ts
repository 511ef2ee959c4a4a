// The writer previews, applies and undoes the steps of a plan. `procedures/` has the code specific to each action.
// `change.ts` and `undo.ts` have the code that all actions share. Only `sender.ts` holds the write token.
import { z } from 'zod';
import { OpsError } from '#libs/base';
import type { Step } from '#libs/messages';
import {
  invalidSettings,
  type Instance,
  type Operation,
  type ReaderOptions,
  type Run,
  type Sharing,
  type Writer,
} from '#libs/sources/kit';
import { purgeScoped } from '../catalog/actions/purge-scoped.ts';
import { purgeUrls } from '../catalog/actions/purge.ts';
import { SOURCE } from '../catalog/api.ts';
import { permissionFor } from '../catalog/permissions.ts';
import { changeOperation, type StepContext } from './change.ts';
import { readEffect } from './effect.ts';
import { readImpact } from './impact.ts';
import { createLiveState } from './live-state.ts';
import { Write, type Procedure, type Reach } from './procedure.ts';
import { addBucket } from './procedures/bucket.ts';
import { attachDomain } from './procedures/custom-domain.ts';
import { addRecord, editRecord } from './procedures/dns/index.ts';
import { block } from './procedures/mitigations/block.ts';
import { rateLimit } from './procedures/mitigations/rate-limit.ts';
import { modeProcedures } from './procedures/mitigations/zone-modes.ts';
import { purge, purgeByScope } from './procedures/purge.ts';
import { ruleProcedures } from './procedures/rules/index.ts';
import { changeSetting, changeSslMode } from './procedures/tls-settings.ts';
import { addZone } from './procedures/zone.ts';
import { Proof } from './receipt.ts';
import { createSender } from './sender.ts';
import { undoOperation } from './undo.ts';

const PROCEDURES: Procedure[] = [
  addZone,
  addBucket,
  attachDomain,
  addRecord,
  editRecord,
  purge,
  purgeByScope,
  changeSslMode,
  changeSetting,
  ...ruleProcedures,
  block,
  rateLimit,
  ...modeProcedures,
];

/** The part that the memo of a change and the memo of an undo both have. */
const AnyMemo = z.object({ write: Write });

export function createWriter(options: ReaderOptions): Writer {
  const writable = options.instances.flatMap((instance) => {
    const token = instance.variables.CLOUDFLARE_WRITE_TOKEN?.trim();
    if (!token) return [];
    requireOwnToken(token, instance, options.instances);
    return {
      name: instance.name,
      sender: createSender(token, instance, options),
      openLiveState: createLiveState(instance, options),
    };
  });

  function open(createOperation: typeof changeOperation, step: Step, run: Run, sharing?: Sharing): Operation {
    const procedure = PROCEDURES.find(({ action }) => action.name === step.action);
    if (!procedure)
      throw new OpsError(`There is no action ${step.action}.`, { code: 'action_unknown', failure: 'refused' });
    const instance = writable.find(({ name }) => name === step.instance);
    if (!instance) throw readOnly(step.instance);
    const { sender, openLiveState } = instance;
    return {
      ...createOperation({ step, procedure, sender, live: openLiveState(run, sharing) }),
      rehearse: ({ memo }) => sender.rehearse(run, AnyMemo.parse(memo).write, permissionFor(step.action)),
      reserve: () => sender.reserve(run),
    };
  }

  return {
    writable: writable.map(({ name }) => name),
    targetsOf,
    pathOf: (memo) => AnyMemo.parse(memo).write.path,
    book: async (instance, calls, forMs, run) =>
      writable.find(({ name }) => name === instance)?.sender.book(run, calls, forMs),
    roomInMs: async (instance, calls, run) =>
      writable.find(({ name }) => name === instance)?.sender.roomInMs(run, calls) ?? 0,
    change: (step, run, sharing) =>
      open((context) => ({ ...changeOperation(context), ...trafficReadings(context, run) }), step, run, sharing),
    undo: (step, run, sharing) => open(undoOperation, step, run, sharing),
  };
}

function reachOf({ source, action, args }: Step): [Reach] | [] {
  const procedure = source === SOURCE ? PROCEDURES.find((each) => each.action.name === action) : undefined;
  return procedure?.reach ? [procedure.reach(procedure.action.args.parse(args))] : [];
}

/** Only a mitigation has an impact and an effect. */
function trafficReadings({ step, live }: StepContext, { asOf }: Run): Pick<Operation, 'impact' | 'effect'> {
  const [reach] = reachOf(step);
  if (!reach) return {};
  const writtenId = (proof: unknown): string => Proof.safeParse(proof).data?.path.split('/').at(-1) ?? '';
  return {
    impact: (earlier) => readImpact(live, reach, earlier.flatMap(reachOf), Date.parse(asOf)),
    effect: ({ proof }, sentAt) => readEffect(live, reach, writtenId(proof), sentAt),
  };
}

/**
 * Refuses a write token that is also a read token. The service that runs generated code holds every read token, so no
 * read token may be able to write.
 */
function requireOwnToken(token: string, { name }: Instance, instances: Instance[]): void {
  const reader = instances.find(({ variables }) => variables.CLOUDFLARE_READ_TOKEN?.trim() === token);
  if (!reader) return;
  throw invalidSettings(
    `CLOUDFLARE_WRITE_TOKEN (instance ${name}) is the same as CLOUDFLARE_READ_TOKEN (instance ${reader.name}). Create a separate token that can only read, or unset the write token.`,
  );
}

function readOnly(instance: string): OpsError {
  return new OpsError(
    {
      en: `The Cloudflare instance ${instance} is read-only. An admin can set its CLOUDFLARE_WRITE_TOKEN to allow changes.`,
      ko: `Cloudflare 인스턴스(${instance})가 읽기 전용입니다. 관리자가 CLOUDFLARE_WRITE_TOKEN을 설정하면 변경할 수 있습니다.`,
    },
    { code: 'read_only', failure: 'refused' },
  );
}

const TargetIds = z.object({
  zoneId: z.string().optional(),
  accountId: z.string().optional(),
  account: z.object({ id: z.string() }).optional(),
});

/**
 * Returns the ids that a step locks, so that two plans do not change the same thing at once. A step locks its whole
 * zone, because a record or rule is checked against its neighbours. A step for a bucket or a new zone locks the
 * account. A purge affects no check, and locks nothing.
 */
function targetsOf({ action, args }: Step): string[] {
  if (action === purgeUrls.name || action === purgeScoped.name) return [];
  const { zoneId, accountId, account } = TargetIds.parse(args);
  return [zoneId, accountId, account?.id].filter((id) => id !== undefined);
}
