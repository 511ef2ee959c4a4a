import { OpsError, type Phrase } from '#libs/base';
import { formatCount } from '#libs/messages';
import type { Account, BudgetStore } from './usage.ts';

/** What people say to opsgate about the budget. */
export const BUDGET_COMMANDS = {
  show: { en: 'budget', ko: '토큰 예산' },
  extend: { en: "extend today's budget by 200k", ko: '토큰 예산 20만 늘려줘' },
};

const NAMES: Record<Account['scope'], Phrase> = {
  month: { en: 'monthly model token budget', ko: '월간 모델 토큰 예산' },
  day: { en: 'daily model token budget', ko: '일일 모델 토큰 예산' },
  person: { en: 'share of the daily model token budget', ko: '1인당 일일 모델 토큰 예산' },
  alerts: { en: 'daily model token budget for alerts', ko: '알림 진단용 일일 모델 토큰 예산' },
};
const SETTINGS = {
  alerts: 'budget.alertTokens',
  month: 'budget.monthlyTokens',
  day: 'budget.dailyTokens',
  person: 'budget.percentPerPerson',
};

const formatSpent = ({ spent, limit }: Account): string => `${formatCount(spent)} / ${formatCount(limit)}`;

function remedyFor({ scope }: Account, budget: BudgetStore['budget']): Phrase {
  const { extend } = BUDGET_COMMANDS;
  const setting = SETTINGS[scope];
  return budget.maxExtraTokens > 0 && scope !== 'alerts'
    ? {
        en: `An approver can say "${extend.en}", or an admin can raise ${setting}.`,
        ko: `승인자가 "${extend.ko}"라고 하거나 관리자가 ${setting} 값을 올리면 더 쓸 수 있습니다.`,
      }
    : { en: `An admin can raise ${setting}.`, ko: `관리자가 ${setting} 값을 올리면 더 쓸 수 있습니다.` };
}

export function budgetSpent(account: Account, budget: BudgetStore['budget']): OpsError {
  const { scope, isClosed, resets } = account;
  const name = NAMES[scope];
  const subject = `${scope === 'person' ? 'Your' : 'The'} ${name.en}`;
  const state = isClosed
    ? {
        en: `${subject} is spent: this would pass it (${formatSpent(account)}). It resets at ${resets}.`,
        ko: `${name.ko}이 소진되어 이 요청을 처리할 수 없습니다(${formatSpent(account)}). ${resets}에 초기화됩니다.`,
      }
    : {
        en: `${subject} has nothing left beyond what calls under way have reserved. Ask again in a minute.`,
        ko: `${name.ko}의 남은 양이 진행 중인 요청에 모두 예약되어 있습니다. 1분쯤 뒤에 다시 질문해 주세요.`,
      };
  const remedy = remedyFor(account, budget);
  return new OpsError(
    {
      en: `${state.en} Recipes still work. ${remedy.en}`,
      ko: `${state.ko} 레시피는 계속 쓸 수 있습니다. ${remedy.ko}`,
    },
    { code: 'budget_spent' },
  );
}

/** The budget warning for a channel. It is in both English and Korean, since a channel has no single language. */
export function budgetAnnouncement(account: Account, percent: 80 | 100, budget: BudgetStore['budget']): string {
  const { resets } = account;
  const [name, figures, remedy] = [NAMES[account.scope], formatSpent(account), remedyFor(account, budget)];
  const lines =
    percent === 80
      ? [
          `80% of the ${name.en} is used (${figures}). It resets at ${resets}.`,
          `${name.ko}의 80%를 사용했습니다(${figures}). ${resets}에 초기화됩니다.`,
        ]
      : [
          `The ${name.en} is spent: another call would pass 100% (${figures}). Model calls stop until ${resets}. Recipes still work. ${remedy.en}`,
          `${name.ko}이 소진되었습니다(${figures}). ${resets}까지 모델 호출을 중단합니다. 레시피는 계속 쓸 수 있습니다. ${remedy.ko}`,
        ];
  return lines.join('\n');
}
