// The rules for who may approve or reject a card, and the hash that ties a decision to the card that was shown.
import { hash } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';
import { commandName, type Phrase } from '#libs/base';
import type { Policy } from '#libs/config';
import type { Asker, Card, Decision } from '#libs/messages';
import { endsSoonEnough } from './time-limits.ts';

const NOT_APPROVER = {
  en: 'Only an approver can decide this. An admin names approvers under slack.approvers, or gives a key the approve role.',
  ko: '승인자만 결정할 수 있습니다. 승인자는 관리자가 slack.approvers에 지정하거나 키에 approve 역할을 부여해 정합니다.',
};
const OWN_REQUEST = {
  en: 'This change needs a second person: you cannot approve your own request.',
  ko: '이 변경은 다른 사람의 승인이 필요합니다. 본인의 요청은 승인할 수 없습니다.',
};
export const NOT_ALONE = {
  en: 'Counted from its first start, this would now stand for longer than one person may approve (approval.aloneUpTo). It needs a second person.',
  ko: '처음 적용한 때부터 계산하면 혼자 승인할 수 있는 시간(approval.aloneUpTo)을 넘습니다. 다른 사람의 승인이 필요합니다.',
};

/** Tells the admin how to get a second approver, since a new installation has only the admin key. */
export function secondPersonHint({ id, requester }: Card): Phrase | undefined {
  if (requester !== 'key:admin') return undefined;
  const create = `${commandName()} keys create <name> --role approve`;
  const approve = `OPSGATE_API_KEY=<their key> ${commandName()} approvals approve ${id}`;
  return {
    en: `Make a key for someone else with "${create}". They then run "${approve}".`,
    ko: `"${create}" 명령으로 다른 사람의 키를 만든 뒤, 그 사람이 "${approve}" 명령을 실행하면 됩니다.`,
  };
}

type Rules = Pick<Policy, 'slack' | 'approval'>;

/**
 * Hashes everything that a card shows before it is decided. Ingest hashes the card that it displayed, and the approval
 * service hashes the card that it stored. The hashes must match, so approving a card that another service forged has no
 * effect.
 */
export function cardHash({ state: _state, decidedBy: _by, decidedAt: _at, steps, ...card }: Card): string {
  const shown = steps.map(({ state, note: _note, ...step }) => ({ ...step, inPlace: state === 'in_place' }));
  return hash('sha256', stringify([card, shown]));
}

export function isApprover({ memberships }: Asker, { slack }: Pick<Policy, 'slack'>): boolean {
  return memberships.some((membership) => membership === 'role:approve' || slack.approvers.includes(membership));
}

/**
 * Returns the reason why a person may not approve, reject or stop a plan, or undefined if they may. This is checked when they
 * click, when the approval service receives the decision, and before every write is sent.
 */
export function whyMayNotDecide(
  { verdict, decider }: Pick<Decision, 'verdict' | 'decider'>,
  card: Card,
  policy: Rules,
  now: number,
): Phrase | undefined {
  const isOwn = decider.person === card.person;
  if (verdict !== 'approve' && decider.id === card.requester) return undefined;
  if (!isApprover(decider, policy)) return NOT_APPROVER;
  const secondPerson = card.needsSecondPerson || needsSecondPerson(card.highRisk, policy);
  if (verdict !== 'approve' || !isOwn || !secondPerson) return undefined;
  const isException = isAlone(decider, card, policy);
  if (isException && endsSoonEnough(card.steps, policy, now)) return undefined;
  const [reason, hint] = [isException ? NOT_ALONE : OWN_REQUEST, secondPersonHint(card)];
  return hint ? { en: `${reason.en} ${hint.en}`, ko: `${reason.ko} ${hint.ko}` } : reason;
}

/** Whether this person's approval can count only by the exception for a short and narrow mitigation of their own. */
export function isAlone({ person }: Asker, card: Card, { approval }: Pick<Policy, 'approval'>): boolean {
  return person === card.person && card.mayBeAlone === true && card.highRisk && approval.secondPerson === 'high-risk';
}

export function needsSecondPerson(highRisk: boolean, { approval }: Pick<Policy, 'approval'>): boolean {
  return approval.secondPerson === 'always' || (approval.secondPerson === 'high-risk' && highRisk);
}
