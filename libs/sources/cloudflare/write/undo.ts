// The undo of one step. It goes ahead only while what the step wrote is as that step left it.
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { refusal, type Phrase } from '#libs/base';
import { Preview, type Step } from '#libs/messages';
import type { Operation } from '#libs/sources/kit';
import { defined } from '../catalog/actions/definition.ts';
import { permissionFor } from '../catalog/permissions.ts';
import type { StepContext } from './change.ts';
import { Fingerprint, Memo, Write, type Removal, type Resource, type Warning } from './procedure.ts';
import { CLOCK_SKEW_MS, fingerprint, makeReceipt, programResponse, Proof } from './receipt.ts';

const UndoArgs = z.object({ args: z.unknown(), preview: Preview, memo: Memo, proof: Proof.nullish() });
type UndoArgs = z.infer<typeof UndoArgs>;

const UndoMemo = z.object({ write: Write, seen: Fingerprint.optional() });

const parsedArgs = new WeakMap<Step, UndoArgs>();

/** Parses a step's arguments once, although every later step of its plan reads them. */
function undoArgsOf(step: Step): UndoArgs {
  const args = parsedArgs.get(step) ?? UndoArgs.parse(step.args);
  parsedArgs.set(step, args);
  return args;
}

const FINAL: Phrase = {
  en: 'To have it back, ask for the change again.',
  ko: '다시 적용하려면 변경을 새로 요청해야 합니다.',
};
const NOT_OURS: Phrase = {
  en: 'Nothing proves that opsgate made what is there, so it is left alone.',
  ko: 'opsgate가 만든 것인지 확인할 수 없어 그대로 둡니다.',
};
const CHANGED: Phrase = {
  en: 'Someone has changed it since, so it is left alone.',
  ko: '그 뒤에 다른 변경이 있어 그대로 둡니다.',
};

export function undoOperation({ step, procedure, live, sender }: StepContext): Omit<Operation, 'reserve'> {
  const undoing = UndoArgs.parse(step.args);
  const { preview, memo, proof } = undoing;
  const args = procedure.action.args.parse(undoing.args);
  const find = async (): Promise<Resource | undefined> => procedure.locate?.find(live, args, memo, proof?.path);
  const isUndone = (resource: Resource | undefined): boolean =>
    memo.prior ? resource !== undefined && fingerprint(resource).digest === memo.prior.digest : resource === undefined;

  /** Finds out what is left to undo. `earlier` holds the undo steps that come before this one in its plan. */
  async function examine(earlier: Step[]): Promise<{ removal: Removal; seen?: Fingerprint; warnings?: Warning[] }> {
    if (procedure.removePart) {
      const alike = earlier.filter(({ action }) => action === step.action);
      return procedure.removePart(
        live,
        args,
        memo,
        proof?.path,
        alike.map((one) => procedure.action.args.parse(undoArgsOf(one).args)),
      );
    }
    const later = earlier.map(undoArgsOf).filter((one) => proof && isSameResource(one.proof, proof));
    const resource = await find();
    // A later step of the same plan may have restored the original state. Undoing that later step will change the
    // resource again, so this undo still has work to do.
    if (isUndone(resource) && !(memo.prior && later.length > 0)) return { removal: 'gone' };
    if (!resource) return { removal: 'changed' };
    const isOurs = proof && isUntouched(resource, proof, later);
    return { removal: isOurs ? undoWrite(memo, resource) : 'changed', seen: fingerprint(resource) };
  }

  return {
    async inspect(steps) {
      if (preview.irreversible) throw refusal('undo_impossible', preview.irreversible);
      const earlier = steps.filter(({ source }) => source === step.source);
      const { removal: write, seen, warnings: ofPart = [] } = await examine(earlier);
      const title = { en: `Undo: ${preview.title.en}`, ko: `되돌리기: ${preview.title.ko}` };
      const undone = defined({ title, zone: preview.zone, after: preview.before, warnings: [] });

      if (write === 'gone') {
        return {
          preview: { ...undone, before: preview.before, highRisk: false },
          inPlace: { response: programResponse(null) },
        };
      }
      if (!proof) throw refusal('undo_not_ours', NOT_OURS);
      if (write === 'changed') throw refusal('undo_changed', CHANGED);

      const writes = [
        ...earlier.map(undoArgsOf).flatMap((one) => (one.proof ? undoWrite(one.memo, one.proof) : [])),
        write,
      ];
      const found = [...ofPart, ...((await procedure.checkUndo?.(live, args, memo, writes)) ?? [])];
      const warnings = found.map(({ en, ko }) => ({ en, ko }));
      const highRisk = preview.highRisk || found.some((warning) => warning.highRisk);
      return {
        preview: { ...undone, before: preview.after, warnings, highRisk, irreversible: FINAL },
        memo: { write, seen } satisfies z.infer<typeof UndoMemo>,
      };
    },

    async send(inspection) {
      const sent = await sender.send(UndoMemo.parse(inspection.memo).write, permissionFor(step.action));
      return sent.kind === 'applied' ? { kind: 'applied', receipt: makeReceipt(null, undefined) } : sent;
    },

    async readBack(inspection) {
      const { removal, seen } = await examine([]);
      if (removal === 'gone') return makeReceipt(null, undefined);
      const isAsBefore = seen ? isDeepStrictEqual(seen, UndoMemo.parse(inspection.memo).seen) : removal !== 'changed';
      return isAsBefore ? 'absent' : 'unknown';
    },
  };
}

function undoWrite({ prior }: Memo, { path, jurisdiction }: Pick<Resource, 'path' | 'jurisdiction'>): Write {
  return prior?.restore ?? { method: 'delete', path, jurisdiction };
}

function isSameResource(one: Proof | null | undefined, other: Proof): boolean {
  return one?.path === other.path && one.jurisdiction === other.jurisdiction;
}

/**
 * Whether nobody else has written the resource since the step. `later` lists opsgate's own later edits of the resource,
 * newest first. This plan undoes those edits before it undoes this step.
 */
function isUntouched(resource: Resource, proof: Proof, later: UndoArgs[]): boolean {
  const now = fingerprint(resource);
  const next = later.at(-1)?.memo.prior;
  if (!next) return follows(now, proof);
  // Undoing the later edits changes the timestamp. So compare with the prior state that the next edit's memo recorded.
  return follows(next, proof) && [proof, ...later.map((one) => one.proof)].some((one) => one?.digest === now.digest);
}

function follows({ digest, writtenAt }: Fingerprint, proof: Proof): boolean {
  if (digest !== proof.digest) return false;
  // Some replies to a write have no timestamp. Then the resource must not have been written after opsgate saw it.
  return proof.writtenAt === null ? (writtenAt ?? 0) <= proof.seenAt + CLOCK_SKEW_MS : writtenAt === proof.writtenAt;
}
