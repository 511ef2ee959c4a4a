import { z } from 'zod';
import { OpsError, type Phrase } from '#libs/base';
import { Preview } from '#libs/messages';
import type { Operation } from '#libs/sources/kit';
import { defined } from '../catalog/actions/definition.ts';
import { permissionFor } from '../catalog/permissions.ts';
import type { Performance } from './change.ts';
import { Mark, Memo, Write, type Thing } from './procedure.ts';
import { CLOCK_SKEW_MS, isAsMarked, markOf, Proof, receiptOf, responseOf } from './receipt.ts';

const Undoing = z.object({ args: z.unknown(), preview: Preview, memo: Memo, proof: Proof.nullish() });
type Undoing = z.infer<typeof Undoing>;

const UndoMemo = z.object({ write: Write, seen: Mark });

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

export function undoOperation({ step, procedure, site, sender }: Performance): Omit<Operation, 'reserve'> {
  const undoing = Undoing.parse(step.args);
  const { preview, memo, proof } = undoing;
  const args = procedure.action.args.parse(undoing.args);
  const find = async (): Promise<Thing | undefined> => procedure.trace?.find(site, args, memo, proof?.path);
  const isUndone = (thing: Thing | undefined): boolean =>
    memo.prior ? thing !== undefined && markOf(thing).digest === memo.prior.digest : thing === undefined;

  function refusal(reason: Phrase, code: string): OpsError {
    const { en, ko } = preview.title;
    return new OpsError(
      { en: `Cannot undo "${en}". ${reason.en}`, ko: `"${ko}" 작업은 되돌릴 수 없습니다. ${reason.ko}` },
      { code, failure: 'refused' },
    );
  }

  return {
    async inspect(steps) {
      if (preview.irreversible) throw refusal(preview.irreversible, 'undo_impossible');
      const earlier = steps.filter(({ source }) => source === step.source).map((one) => Undoing.parse(one.args));
      const later = earlier.filter((one) => proof && isSameThing(one.proof, proof));
      const thing = await find();
      const title = { en: `Undo: ${preview.title.en}`, ko: `되돌리기: ${preview.title.ko}` };
      const undone = defined({ title, zone: preview.zone, after: preview.before, warnings: [] });

      // A later edit of ours may have led back to the first state, and undoing that edit leads away again.
      if (isUndone(thing) && !(memo.prior && later.length > 0)) {
        return {
          preview: { ...undone, before: preview.before, highRisk: false },
          inPlace: { response: responseOf(null) },
        };
      }
      if (!proof) throw refusal(NOT_OURS, 'undo_not_ours');
      if (!thing || !isUntouched(thing, proof, later)) throw refusal(CHANGED, 'undo_changed');

      const write = reversal(memo, thing);
      const writes = [...earlier.flatMap((one) => (one.proof ? reversal(one.memo, one.proof) : [])), write];
      const found = (await procedure.checkUndo?.(site, args, memo, writes)) ?? [];
      const warnings = found.map(({ en, ko }) => ({ en, ko }));
      const highRisk = preview.highRisk || found.some((warning) => warning.highRisk);
      return {
        preview: { ...undone, before: preview.after, warnings, highRisk, irreversible: FINAL },
        memo: { write, seen: markOf(thing) } satisfies z.infer<typeof UndoMemo>,
      };
    },

    async send(inspection) {
      const answer = await sender.send(UndoMemo.parse(inspection.memo).write, permissionFor(step.action));
      return answer.kind === 'applied' ? { kind: 'applied', receipt: receiptOf(null, undefined) } : answer;
    },

    async readBack(inspection) {
      const thing = await find();
      if (isUndone(thing)) return receiptOf(null, undefined);
      return thing && isAsMarked(thing, UndoMemo.parse(inspection.memo).seen) ? 'absent' : 'unknown';
    },
  };
}

function reversal({ prior }: Memo, { path, jurisdiction }: Pick<Thing, 'path' | 'jurisdiction'>): Write {
  return prior?.restore ?? { method: 'delete', path, jurisdiction };
}

function isSameThing(one: Proof | null | undefined, other: Proof): boolean {
  return one?.path === other.path && one.jurisdiction === other.jurisdiction;
}

/** `later` are our own later edits of the thing, newest first, which the same plan undoes before this one. */
function isUntouched(thing: Thing, proof: Proof, later: Undoing[]): boolean {
  const now = markOf(thing);
  const next = later.at(-1)?.memo.prior;
  if (!next) return follows(now, proof);
  // Undoing them moves the stamp, so it is the next edit that must have found the thing as this step left it.
  return follows(next, proof) && [proof, ...later.map((one) => one.proof)].some((one) => one?.digest === now.digest);
}

function follows({ digest, writtenAt }: Mark, proof: Proof): boolean {
  if (digest !== proof.digest) return false;
  // Some answers carry no stamp. Then nobody may have written it after we saw it.
  return proof.writtenAt === null ? (writtenAt ?? 0) <= proof.seenAt + CLOCK_SKEW_MS : writtenAt === proof.writtenAt;
}
