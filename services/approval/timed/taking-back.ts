// However often a change was extended, one write takes it back: the undo of its first step, which holds the original
// value, with the proof of its latest write. A lifting and a person's undo both send that write.
import { OpsError } from '#libs/base';
import type { Step } from '#libs/messages';
import type { Run, UndoArgs, Writer } from '#libs/sources/kit';
import type { Term, TimedChange } from './change.ts';

export async function undoStepOf(writer: Writer, change: TimedChange, run: Run): Promise<Step> {
  const { step, inspection } = change.terms.findLast(isWrittenAnew) ?? change.terms[0];
  const { preview, memo } = inspection;
  const args: UndoArgs = { args: step.args, preview, memo, proof: await latestProof(writer, change, run) };
  return { source: step.source, instance: step.instance, action: step.action, args };
}

/**
 * Whether a step wrote the whole thing anew, as the extension of a block does. There is then no original value to keep,
 * and that step's undo knows best what is there now.
 */
const isWrittenAnew = ({ outcome, inspection }: Term): boolean =>
  outcome === 'applied' && inspection.preview.before === null;

/** A write whose outcome was never learned is read back now, since it may be there all the same. */
async function latestProof(writer: Writer, { terms }: TimedChange, run: Run): Promise<unknown> {
  for (const { step, inspection, sentAt, outcome, proof } of terms.toReversed()) {
    if (inspection.timed?.isRenewal) continue;
    if (outcome === 'applied') return proof;
    const found = await writer.change(step, run).readBack(inspection, sentAt);
    if (typeof found === 'object') return found.proof;
  }
  return undefined;
}

/** Whether an undo's inspection failed because what is there is not opsgate's own. */
export const isForeign = (error: unknown): error is OpsError =>
  error instanceof OpsError && error.code.startsWith('undo_');
