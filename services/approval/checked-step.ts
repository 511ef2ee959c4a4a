// Turns a step of a plan into an operation on its source. Planning and applying both go through here, so the catalog,
// the policy and the asker's grants are checked for the card, and again just before the write.
import { OpsError, type Phrase } from '#libs/base';
import { noWriteCredentials } from '#libs/changes';
import { variableName, type Config } from '#libs/config';
import { checkAction, checkStep, openGate, type Gate } from '#libs/gate';
import { Preview, type Impact, type Request } from '#libs/messages';
import { catalogs } from '#libs/sources';
import type { Inspection, Operation, Run, Sharing, UndoArgs } from '#libs/sources/kit';
import type { PlanStep } from './plan.ts';
import type { Writers } from './writers.ts';

/** Long enough for all the reads of one plan, even when the API quota is used up and they have to wait. */
const READ_TIMEOUT_MS = 10 * 60_000;

const noPersonalData = (): never => {
  throw new Error('A change never handles concealed values');
};

/** Opens a gate for the approval service's own reads, so that they too are limited to the asker's grants. */
export function gateFor(
  request: Request,
  timeoutMs = READ_TIMEOUT_MS,
  onProgress: (text: Phrase) => void = () => undefined,
): Gate {
  return openGate({
    request,
    concealer: { conceal: noPersonalData, reveal: noPersonalData },
    signal: AbortSignal.timeout(timeoutMs),
    onProgress,
  });
}

/**
 * A step that is ready to be inspected and sent. `checkedStep` has checked it against the catalog and current policy.
 */
export interface CheckedStep extends Omit<Required<Operation>, 'inspect' | 'impact' | 'effect'> {
  inspect(earlier: PlanStep[]): Promise<Inspection>;
  /** Absent for an action that has no impact to read. */
  impact: ((earlier: PlanStep[]) => Promise<Impact>) | undefined;
}

export interface StepCheckDeps {
  writers: Writers;
  policy: Config;
}

export function checkedStep(
  { writers, policy }: StepCheckDeps,
  step: PlanStep,
  run: Run,
  sharing?: Sharing,
): CheckedStep {
  const rules = { catalogs, policy };
  const { optIn } = checkAction(step, rules);
  run.requireGrant(step.source);
  const writer = writers.get(step.source);
  if (!writer?.writable.includes(step.instance)) throw noWriteToken(step);
  const operation = step.undoes ? writer.undo(step, run, sharing) : writer.change(checkStep(step, rules), run, sharing);
  const ofSameInstance = (steps: PlanStep[]): PlanStep[] =>
    steps.filter(({ source, instance }) => source === step.source && instance === step.instance);
  const impact = operation.impact?.bind(operation);

  return {
    impact: impact && ((earlier) => impact(ofSameInstance(earlier))),
    async rehearse(inspection) {
      if (!inspection.inPlace) await operation.rehearse?.(inspection);
    },
    reserve: () => operation.reserve(),
    send: (inspection) => operation.send(inspection),
    readBack: (inspection, sentAt) => operation.readBack(inspection, sentAt),
    async inspect(earlier) {
      const inspection = await operation.inspect(ofSameInstance(earlier));
      requireAllowed(step, inspection.preview, policy);
      const preview = Preview.parse(inspection.preview);
      return { ...inspection, preview: { ...preview, highRisk: preview.highRisk || optIn } };
    },
  };
}

export function noWriteToken({ source, instance }: PlanStep): OpsError {
  const names = catalogs.find(({ name }) => name === source)?.variables.write ?? [];
  const variables = names.map((name) => variableName(name, instance));
  return new OpsError(noWriteCredentials(variables), { code: 'read_only', failure: 'refused' });
}

/**
 * Returns the operation that finds out whether a step that may have been sent took effect. It skips the checks, so that
 * a policy change cannot hide the outcome.
 */
export function readBackOperation(writers: Writers, step: PlanStep, run: Run): Pick<Operation, 'readBack'> | undefined {
  const writer = writers.get(step.source);
  if (!writer?.writable.includes(step.instance)) return undefined;
  return step.undoes ? writer.undo(step, run) : writer.change(step, run);
}

/**
 * Names the things that a step changes, so that the lease can lock them. A name leaves out the source's instance, since
 * two instances may reach the same thing. An undo step has the targets of the step that it undoes.
 */
export function targetsOf(writers: Writers, step: PlanStep): string[] {
  const change = step.undoes ? { ...step, args: (step.args as UndoArgs).args } : step;
  return (writers.get(step.source)?.targetsOf(change) ?? []).map((target) => `${step.source} ${target}`);
}

/** Throws if the policy protects what the step would change. */
export function requireAllowed({ source }: PlanStep, preview: Preview, config: Config): void {
  catalogs.find(({ name }) => name === source)?.changes?.requireAllowed?.(preview, config);
}
