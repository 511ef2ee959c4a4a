// The commands that show today's budget of model tokens, and that let an approver extend it.
import { OpsError, refusal, type Language } from '#libs/base';
import { isApprover } from '#libs/changes';
import type { Policy } from '#libs/config';
import { formatCount, buildTable, type Answer, type ReplyBody, type Request } from '#libs/messages';
import { BUDGET_COMMANDS, extendDay, readBudgetUsage, type BudgetStore, type BudgetUsage } from '#libs/model';
import { extending, showing, type Extension } from './budget-words.ts';
import type { Command, CommandContext } from './command.ts';

/** A smaller extension would not pay for one model call, so a number such as "200" is taken to be a mistake. */
const MIN_TOKENS = 1_000;
/** When no amount is given, the extension is half the daily budget, and at least enough to pay for one diagnosis. */
const DEFAULT = { share: 0.5, minTokens: 50_000 };

const { extend: EXAMPLE } = BUDGET_COMMANDS;
const SCOPES = {
  day: { en: 'Everyone, today', ko: '오늘 전체' },
  person: { en: 'You, today', ko: '오늘 본인' },
  alerts: { en: 'Alerts, today', ko: '오늘 알림 진단' },
  month: { en: 'Everyone, this month', ko: '이번 달 전체' },
};

type BudgetContext = Pick<CommandContext, 'redis' | 'policy' | 'bus' | 'trail'>;

export const budgetCommands: Command[] = [
  { ...showing, run: show },
  { ...extending, run: extend },
];

const budgetStore = ({ redis, policy: { budget, timezone } }: BudgetContext): BudgetStore => ({
  redis,
  budget,
  timezone,
});

/**
 * Reads the usage of the day on which the request was made, so that a redelivery after midnight does not extend a
 * second day.
 */
const readUsage = (context: BudgetContext, { asker, asOf }: Request): Promise<BudgetUsage> =>
  readBudgetUsage(budgetStore(context), asker.person, Date.parse(asOf));

async function show(context: BudgetContext, request: Request): Promise<ReplyBody> {
  const { language } = request;
  const usage = await readUsage(context, request);
  const { day, month, person, extra } = usage;
  const left = formatCount(Math.min(...[day, month, person].map(leftIn)));
  const [spent, limit, added] = [day.spent, day.limit, extra].map(formatCount);
  const headline = {
    en: `${spent} of today's ${limit} model tokens are used. You can use ${left} more.`,
    ko: `오늘 모델 토큰 ${limit}개 중 ${spent}개를 사용했습니다. 본인은 ${left}개를 더 쓸 수 있습니다.`,
  };
  const notes = [
    extra > 0 && {
      en: `The limits include ${added} that approvers added for today.`,
      ko: `한도에는 승인자가 오늘 추가한 ${added}개가 포함되어 있습니다.`,
    },
    extra < context.policy.budget.maxExtraTokens && {
      en: `An approver can say "${EXAMPLE.en}".`,
      ko: `승인자는 "${EXAMPLE.ko}"로 오늘 예산을 늘릴 수 있습니다.`,
    },
  ];
  const paragraphs = notes.flatMap((note) => (note ? note[language] : []));
  return {
    status: 'answered',
    answer: { headline: headline[language], paragraphs, tables: usageTables(usage, language) },
  };
}

async function extend(context: BudgetContext, request: Request, asked: Partial<Extension>): Promise<ReplyBody> {
  const { policy, bus } = context;
  const { id, asker, language } = request;
  if (!isApprover(asker, policy)) throw notApprover();

  const before = await readUsage(context, request);
  const tokens = Number(before.extensions.tokens[id] ?? tokensAsked(asked, before, policy));
  // The extension reaches the audit log before it takes effect. Every step from here on is safe to repeat.
  const trail = context.trail(request);
  trail.add('budget', { extraTokens: tokens }, 'extended');
  await trail.flush();
  if (!(await extendDay(budgetStore(context), before, { id, tokens }))) {
    trail.add('budget', { extraTokens: -tokens, reason: 'Another extension came first.' }, 'withdrawn');
    await trail.flush();
    throw tooLarge(await readUsage(context, request), policy);
  }

  const after = await readUsage(context, request);
  const [added, limit, { resets }] = [formatCount(tokens), formatCount(after.day.limit), after.day];
  const done = {
    en: `Today's model token budget is extended by ${added}, to ${limit}. Each person's share and the monthly cap rise by as much, until ${resets}.`,
    ko: `오늘 모델 토큰 예산을 ${added}개 늘려 ${limit}개가 되었습니다. 1인당 한도와 월간 한도도 ${resets}까지 같은 만큼 늘어납니다.`,
  };
  const text = `${done.en} Approver: ${asker.id}\n${done.ko} 승인자: ${asker.id}`;
  await bus.publish('announcements', `extension:${id}`, { id: `extension:${id}`, text });
  return { status: 'answered', answer: { headline: done[language], tables: usageTables(after, language) } };
}

function tokensAsked({ by, to, double, unclear }: Partial<Extension>, usage: BudgetUsage, policy: Policy): number {
  const { dailyTokens, maxExtraTokens } = policy.budget;
  const { limit } = usage.day;
  const room = maxExtraTokens - usage.extra;
  if (room < MIN_TOKENS) throw tooLarge(usage, policy);
  if (unclear !== undefined) throw askAmount(limit);
  const amount = double ? { value: 100, isPercent: true } : (by ?? to);
  if (!amount) return Math.min(Math.max(Math.round(dailyTokens * DEFAULT.share), DEFAULT.minTokens), room);

  const { value = 0, isPercent } = amount;
  const stated = isPercent ? Math.round((limit * value) / 100) : value;
  const tokens = to ? stated - limit : stated;
  if (tokens < MIN_TOKENS) throw askAmount(limit);
  if (tokens > room) throw tooLarge(usage, policy);
  return tokens;
}

const leftIn = ({ limit, spent, isClosed }: BudgetUsage['day']): number => (isClosed ? 0 : Math.max(limit - spent, 0));

function usageTables(usage: BudgetUsage, language: Language): Answer['tables'] {
  const table = buildTable(
    [usage.day, usage.person, usage.month],
    [
      [{ en: 'Tokens', ko: '토큰' }, ({ scope }) => SCOPES[scope][language]],
      [{ en: 'Used', ko: '사용' }, ({ spent }) => spent, 'count'],
      [{ en: 'Limit', ko: '한도' }, ({ limit }) => limit, 'count'],
      [{ en: 'Resets', ko: '초기화' }, ({ resets }) => resets],
    ],
    language,
  );
  return [table];
}

const notApprover = (): OpsError =>
  refusal('not_approver', {
    en: `Only an approver can extend the budget. Ask one to say "${EXAMPLE.en}".`,
    ko: `예산은 승인자만 늘릴 수 있습니다. 승인자에게 "${EXAMPLE.ko}"라고 해 달라고 요청하세요.`,
  });

function tooLarge({ extra }: BudgetUsage, { budget: { maxExtraTokens } }: Policy): OpsError {
  const [most, room] = [maxExtraTokens, Math.max(maxExtraTokens - extra, 0)].map(formatCount);
  return refusal('extension_too_large', {
    en: `The budget is unchanged: approvers can add ${most} tokens to a day in all, and ${room} of those are left today. An admin can raise budget.maxExtraTokens.`,
    ko: `예산을 늘리지 않았습니다. 승인자는 하루에 토큰을 ${most}개까지 추가할 수 있고, 오늘은 ${room}개가 남았습니다. 관리자가 budget.maxExtraTokens 값을 올릴 수 있습니다.`,
  });
}

function askAmount(limit: number): OpsError {
  const [now, least] = [limit, MIN_TOKENS].map(formatCount);
  return new OpsError(
    {
      en: `How many tokens should I add to today's ${now}? Give at least ${least}, as in "${EXAMPLE.en}".`,
      ko: `오늘 예산 ${now}개에 토큰을 얼마나 추가할까요? "${EXAMPLE.ko}"처럼 ${least}개 이상으로 알려 주세요.`,
    },
    { code: 'amount_unclear', failure: 'clarify' },
  );
}
