// A round is the set of writes that one run asks for, and it becomes one plan. This file collects those writes, and
// checks each against the policy.
import { z } from 'zod';
import { OpsError, refusal } from '#libs/base';
import { actionRefusal } from '#libs/changes';
import type { Policy } from '#libs/config';
import { TimeLimit, type Step } from '#libs/messages';
import { Pause } from '#libs/sandbox';
import { Planned, type Action, type Catalog, type Change } from '#libs/sources/kit';

export interface ChangeRules {
  catalogs: Catalog[];
  policy: Pick<Policy, 'actions'>;
}

type Target = Pick<Step, 'source' | 'instance'>;

/** The writes planned so far. They are not applied yet, so a call that depends on one of them pauses the run. */
export interface Round {
  requireChanges: () => void;
  beforeRead(target: Target, resource: string | undefined): void;
  beforeWrite(target: Target, change: Change): void;
  add(target: Target, change: Change): Planned;
  isPaused: () => boolean;
}

export function openRound(rules: ChangeRules | undefined): Round {
  const planned: (Change & Target)[] = [];
  const written = new Set<string>();
  let paused = false;

  function pauseIf(depends: boolean): void {
    if (!depends) return;
    paused = true;
    throw new Pause();
  }

  function requireChanges(): ChangeRules {
    if (rules) return rules;
    throw new OpsError(
      {
        en: 'The program tried to make a change, but this request may only read. Nothing was changed.',
        ko: '프로그램이 변경을 시도했지만 이 요청은 조회만 할 수 있습니다. 아무것도 변경하지 않았습니다.',
      },
      { code: 'change_refused', failure: 'refused' },
    );
  }

  return {
    requireChanges,
    isPaused: () => paused,
    beforeRead(target, resource) {
      if (resource === undefined) return;
      pauseIf(
        planned.some(({ source, affects }) => source === target.source && affects.some((one) => one.test(resource))),
      );
    },
    beforeWrite: ({ source }, change) => pauseIf(written.has(`${source} ${change.target}`)),
    add(target, change) {
      const { action, args, forMs } = change;
      const step = checkStep({ ...target, action, args, ...(forMs !== undefined && { forMs }) }, requireChanges());
      planned.push({ ...change, ...target });
      written.add(`${target.source} ${change.target}`);
      return new Planned(step, change.prediction);
    },
  };
}

function requireTimeLimit({ timed, summary }: Action, forMs: number): void {
  if (!timed) {
    throw refusal('not_timed', {
      en: `This cannot have a time limit: ${summary.en}. Ask for it without one, and undo it when you are done.`,
      ko: `시간 제한을 둘 수 없는 작업입니다: ${summary.ko}. 시간 없이 요청하고, 끝나면 되돌려 주세요.`,
    });
  }
  if (TimeLimit.safeParse(forMs).success) return;
  throw refusal('time_limit', {
    en: 'A time limit is from 1 minute to 7 days. Nothing was changed.',
    ko: '시간 제한은 1분부터 7일까지 정할 수 있습니다. 아무것도 변경하지 않았습니다.',
  });
}

/** Throws unless the catalog knows the action and the policy allows it. */
export function checkAction(step: Pick<Step, 'source' | 'action'>, { catalogs, policy }: ChangeRules): Action {
  const actions = catalogs.find(({ name }) => name === step.source)?.changes?.actions;
  const action = actions?.find(({ name }) => name === step.action);
  if (!action) throw new OpsError(`There is no action ${step.action}.`, { code: 'action_unknown', failure: 'refused' });
  const reason = actionRefusal(action, policy);
  if (reason) throw refusal('action_forbidden', reason);
  return action;
}

/**
 * Returns the step with its arguments normalized. Throws if its action is not allowed or its arguments are invalid. The
 * approval service repeats this check.
 */
export function checkStep(step: Step, rules: ChangeRules): Step {
  const action = checkAction(step, rules);
  if (step.forMs !== undefined) requireTimeLimit(action, step.forMs);
  const args = action.args.safeParse(step.args);
  if (args.success) return { ...step, args: args.data };
  const faults = z.prettifyError(args.error);
  throw new OpsError(
    {
      en: `${action.name} cannot take these arguments:\n${faults}`,
      ko: `${action.name}에 쓸 수 없는 값입니다:\n${faults}`,
    },
    { code: 'call_malformed' },
  );
}
