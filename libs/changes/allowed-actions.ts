import type { Phrase } from '#libs/base';
import type { Policy } from '#libs/config';
import type { Action, Catalog } from '#libs/sources/kit';

/** Returns the refusal for an action that the policy forbids, or undefined if a person may approve the action. */
export function actionRefusal(
  { name, summary, optIn }: Action,
  { actions }: Pick<Policy, 'actions'>,
): Phrase | undefined {
  if ((actions[name] ?? (optIn ? 'forbidden' : 'approval')) === 'approval') return undefined;
  return {
    en: `This is turned off here: ${summary.en}. Nothing was changed. An admin can allow it, with approval, by setting "${name}": approval under actions in opsgate.yaml.`,
    ko: `허용되지 않은 작업입니다: ${summary.ko}. 아무것도 변경하지 않았습니다. 관리자가 opsgate.yaml의 actions에 "${name}": approval을 설정하면 승인을 거쳐 실행할 수 있습니다.`,
  };
}

/** Describes, for people and models, the kinds of change that a person may approve in one source. */
export function changesOffered(
  { name, changes }: Catalog,
  policy: Pick<Policy, 'actions'> & Record<string, unknown>,
): Phrase[] {
  const allowed = changes?.actions.filter((action) => !actionRefusal(action, policy)) ?? [];
  return allowed.flatMap(({ summary, uses }) => uses?.(policy[name]) ?? summary);
}
