// Gives a source's writer its knowledge of timed changes. A step on something that a timed change holds in force
// becomes an extension of that change, and the undo of any step of a change takes back all of it. Planning and applying
// both inspect through here, so it makes no difference whether the change began before a card was made or after.
import { refusal, type Phrase } from '#libs/base';
import { TimeLimit, type Step } from '#libs/messages';
import type { Inspection, Operation, Receipt, Run, Sharing, Writer } from '#libs/sources/kit';
import type { Inspected, PlanStep } from '../plan.ts';
import { endOf, isOver, type TimedChange } from './change.ts';
import { ENDED, requireRoomToExtend } from './limits.ts';
import type { ReadChange, TimedStore } from './store.ts';
import { isForeign, undoStepOf } from './taking-back.ts';

export interface TimedInspection extends Inspection {
  /** Set when the step starts or extends a timed change. `extended` is absent when it starts one. */
  timing?: { name: string; extended?: ReadChange; isRenewal?: true };
  /** Set when the step undoes a timed change that stands. */
  takesBack?: TimedChange;
}

interface Context {
  writer: Writer;
  timed: TimedStore;
  now: () => number;
}

type Call = [step: PlanStep, run: Run, sharing?: Sharing];

const SHORTEST_MS = TimeLimit.minValue ?? 0;

const NO_RECORD = {
  en: 'opsgate no longer has the record of this timed change.',
  ko: '이 조치의 기록이 더 이상 남아 있지 않습니다.',
};
const takesBackAll = (count: number): Phrase => ({
  en: `This change was approved ${count} times, extensions included. Undoing it ends them all.`,
  ko: `이 조치는 연장을 포함해 ${count}번 승인되었습니다. 되돌리면 모두 끝납니다.`,
});

export function withTimedChanges(writer: Writer, timed: TimedStore, now: () => number): Writer {
  const context = { writer, timed, now };
  return {
    ...writer,
    change: (...call: Call) => changeOperation(context, ...call),
    undo: (...call: Call) => undoOperation(context, ...call),
  };
}

/** For an undo step: what was stored about the timed change of the step that it undoes, if that had one. */
export const timedOfUndo = ({ undoes, args }: PlanStep): Inspected['timed'] => undoes && (args as Inspected).timed;

function changeOperation(context: Context, ...[step, run, sharing]: Call): Operation {
  const { writer, now } = context;
  const lastingUntil = (end: number): Step => ({ ...step, forMs: Math.max(end - now(), SHORTEST_MS) });
  const operation = writer.change(step.until === undefined ? step : lastingUntil(step.until), run, sharing);

  async function inspect(earlier: Step[]): Promise<TimedInspection> {
    let found = await operation.inspect(earlier);
    if (found.holds === undefined) return found;
    const name = `${step.source} ${found.holds}`;
    const extended = await findStanding(context, name, run, sharing);
    if (!extended) {
      if (step.until !== undefined) throw refusal('ended', ENDED);
      return step.forMs === undefined || found.inPlace ? found : { ...found, timing: { name } };
    }

    const { change } = extended;
    requireRoomToExtend(change, step, now());
    // What is written may carry its own end, which must not come sooner than the change's.
    if (!found.inPlace && step.forMs !== undefined && (step.until ?? now() + step.forMs) < endOf(change))
      found = await writer.change(lastingUntil(endOf(change)), run, sharing).inspect(earlier);
    if (!found.inPlace) return { ...found, timing: { name, extended } };
    // A renewal only moves the end. It still needs a decision, so it goes the way of any step, and sends nothing.
    return { preview: found.preview, memo: found.inPlace.response, timing: { name, extended, isRenewal: true } };
  }

  const renewed = ({ memo }: Inspection): Receipt => ({ response: memo, proof: null });
  return {
    ...operation,
    inspect,
    async rehearse(inspection: TimedInspection) {
      if (!inspection.timing?.isRenewal) await operation.rehearse?.(inspection);
    },
    send: async (inspection: TimedInspection) =>
      inspection.timing?.isRenewal ? { kind: 'applied', receipt: renewed(inspection) } : operation.send(inspection),
    readBack: async (inspection: Inspection & Pick<Inspected, 'timed'>, sentAt) =>
      inspection.timed?.isRenewal ? renewed(inspection) : operation.readBack(inspection, sentAt),
  };
}

/** Finds the change of this name, if it is still in force as opsgate left it. Otherwise a step starts afresh. */
async function findStanding(
  { writer, timed }: Context,
  name: string,
  run: Run,
  sharing?: Sharing,
): Promise<ReadChange | undefined> {
  try {
    const read = await timed.readNamed(name);
    if (!read || read.change.end) return undefined;
    const { inPlace } = await writer.undo(await undoStepOf(writer, read.change, run), run, sharing).inspect([]);
    return inPlace ? undefined : read;
  } catch (error) {
    if (isForeign(error)) return undefined;
    throw error;
  }
}

function undoOperation({ writer, timed }: Context, ...[step, run, sharing]: Call): Operation {
  // A renewal wrote nothing, so its source would not know what to make of its record.
  const written = (steps: Step[]): Step[] => steps.filter((one) => !timedOfUndo(one)?.isRenewal);
  const id = timedOfUndo(step)?.id;
  if (id === undefined) {
    const operation = writer.undo(step, run, sharing);
    return { ...operation, inspect: (earlier) => operation.inspect(written(earlier)) };
  }

  const open = async (): Promise<{ change: TimedChange; operation: Operation }> => {
    const change = (await timed.read(id))?.change;
    if (!change) throw refusal('undo_impossible', NO_RECORD);
    return { change, operation: writer.undo(await undoStepOf(writer, change, run), run, sharing) };
  };
  let opening: ReturnType<typeof open> | undefined;
  const opened = (): ReturnType<typeof open> => (opening ??= open());

  async function inspect(earlier: Step[]): Promise<TimedInspection> {
    const { change, operation } = await opened();
    // What is in force under its name now may be a later change, which this undo must leave alone.
    if (isOver(change) || ((await timed.idNamed(change.name)) ?? id) !== id) return alreadyOver(change);
    const found = await operation.inspect(written(earlier));
    const { length } = change.terms;
    const warnings = [...found.preview.warnings, ...(length > 1 ? [takesBackAll(length)] : [])];
    return { ...found, preview: { ...found.preview, warnings }, takesBack: change };
  }

  return {
    inspect,
    rehearse: async (inspection) => (await opened()).operation.rehearse?.(inspection),
    reserve: async () => (await opened()).operation.reserve(),
    send: async (inspection) => (await opened()).operation.send(inspection),
    readBack: async (inspection, sentAt) => (await opened()).operation.readBack(inspection, sentAt),
  };
}

function alreadyOver({ terms }: TimedChange): Inspection {
  const { title, zone, before } = terms[0].inspection.preview;
  const over = { en: `Already ended: ${title.en}`, ko: `이미 끝난 조치: ${title.ko}` };
  return {
    preview: { title: over, zone, before, after: before, warnings: [], highRisk: false },
    inPlace: { response: null },
  };
}
