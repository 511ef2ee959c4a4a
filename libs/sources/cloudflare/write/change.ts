// One step of a plan: inspecting it for the card, sending it, and reading it back when the reply was lost.
import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '#libs/base';
import type { Step } from '#libs/messages';
import type { Inspection, Operation, Receipt } from '#libs/sources/kit';
import { defined } from '../catalog/actions/definition.ts';
import { permissionFor } from '../catalog/permissions.ts';
import { maskSecrets } from '../read/http/mask.ts';
import type { LiveState } from './live-state.ts';
import { Memo, parseEarlierSteps, type Examination, type Procedure, type Resource } from './procedure.ts';
import { CLOCK_SKEW_MS, fingerprint, makeReceipt, matchesFingerprint, programResponse } from './receipt.ts';
import type { Sender } from './sender.ts';

export interface StepContext {
  step: Step;
  procedure: Procedure;
  live: LiveState;
  sender: Sender;
}

export function changeOperation({ step, procedure, live, sender }: StepContext): Omit<Operation, 'reserve'> {
  const args = procedure.action.args.parse(step.args);
  const { locate } = procedure;

  function writtenResource(result: unknown, memo: Memo): Resource | undefined {
    try {
      return locate?.fromReply(result, args, memo);
    } catch {
      // The reply has an unexpected shape. The write was still applied, but without proof it cannot be undone.
      return undefined;
    }
  }

  function receiptFor(result: unknown, ours: Resource | undefined): Receipt {
    return defined({ ...makeReceipt(result, ours), note: procedure.afterwards?.(result, args) });
  }

  return {
    async inspect(steps) {
      const earlier = parseEarlierSteps(steps.filter(({ source }) => source === step.source));
      const inspection = toInspection(await procedure.examine(live, args, earlier, step.forMs));
      // The name is hashed, because it may hold a visitor's address and is used as a key.
      const held = procedure.holds?.(args);
      return held === undefined ? inspection : { ...inspection, holds: hash('sha256', `${step.action} ${held}`) };
    },

    async send(inspection) {
      const memo = Memo.parse(inspection.memo);
      const sent = await sender.send(memo.write, permissionFor(step.action));
      if (sent.kind !== 'applied') return sent;
      return { kind: 'applied', receipt: receiptFor(sent.result, writtenResource(sent.result, memo)) };
    },

    async readBack(inspection, sentAt) {
      if (!locate) return 'unknown';
      const memo = Memo.parse(inspection.memo);
      const { prior } = memo;
      const resource = await locate.find(live, args, memo, prior?.restore.path);
      if (!resource) return prior ? 'unknown' : 'absent';
      if (prior && matchesFingerprint(resource, prior)) return 'absent';
      if (!includes(resource.state, memo.state) || fingerprint(resource).digest === prior?.digest) return 'unknown';

      const afterMs = Date.parse((prior ? resource.writtenAt : resource.createdAt) ?? '') - sentAt;
      const isOurs =
        resource.isMarked || (afterMs >= -CLOCK_SKEW_MS && afterMs <= sender.sendTimeoutMs + CLOCK_SKEW_MS);
      return receiptFor(resource.result, isOurs ? resource : undefined);
    },
  };
}

function toInspection(examination: Examination): Inspection {
  const { title, zone } = examination;
  if ('inPlace' in examination) {
    const state = maskSecrets(examination.inPlace);
    return {
      preview: defined({
        title,
        zone,
        before: state,
        after: state,
        warnings: examination.warnings ?? [],
        highRisk: false,
      }),
      inPlace: { response: programResponse(examination.result) },
    };
  }
  const { before, after, irreversible, write, state, others, prior } = examination;
  const warnings = examination.warnings.filter((warning) => typeof warning === 'object');
  return {
    preview: defined({
      title,
      zone,
      before: maskSecrets(before),
      after: maskSecrets(after),
      warnings: warnings.map(({ en, ko }) => ({ en, ko })),
      highRisk: warnings.some(({ highRisk }) => highRisk),
      irreversible,
    }),
    memo: {
      version: 1,
      write,
      state,
      others,
      prior: prior && { ...fingerprint(prior.resource), restore: prior.restore },
    } satisfies Memo,
  };
}

/** Whether `whole` contains every field of `part`. Cloudflare fills in defaults, so it may hold more than was sent. */
function includes(whole: unknown, part: unknown): boolean {
  if (!isRecord(whole) || !isRecord(part)) return isDeepStrictEqual(whole, part);
  return Object.entries(part).every(([name, value]) => includes(whole[name], value));
}
