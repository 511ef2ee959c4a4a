// The ways to ask about the budget of model tokens, and to extend it.
import { BUDGET_COMMANDS } from '#libs/model';
import { slots, type Amount, type CommandWords } from '#libs/understanding';
import { SHOW } from './command.ts';

const EN = {
  budget: `(the|our|my|) (today's|) (daily|) (model|llm|ai|) ((token|tokens|) budget|token (limit|cap|quota))`,
  today: '((just|only|) (for|) today (only|)|)',
  opening: "((incident|outage) (-|)|) ((can|could|would) (we|you) (please|)|let's|please|)",
  raise: '(extend|increase|raise|bump (up|)|top up|lift|boost|expand|up)',
  give: '(add|grant|give (us|me))',
  amount: '(another|an extra|+|) {by} (more|extra|)',
  reason: `(((for|during|because|due to|we|there|it|this) ({reason}|)|) (incident|outage)|)`,
};
const EN_RAISE = `${EN.opening} ${EN.raise} ${EN.budget} ${EN.today}`;
const EN_END = `(token|tokens|) ${EN.today} ${EN.reason}`;

const KO = {
  budget: '(일일|하루|내|제|) (모델|llm|ai|) ((토큰|) (예산|버짓|budget)|토큰 한도) (은|)',
  /** A bare 토큰 (token) may be an API token, so it counts only beside an amount or a question about what is left. */
  tokens: '(일일|하루|내|제|) (모델|llm|ai|) 토큰 (은|)',
  today: '((오늘|금일) (하루|) (의|자|치|만|은|)|)',
  reason: '((장애|인시던트|긴급) (({reason}|) (라|라서|때문에|니|니까|으로|로|중|중인데)|)|)',
  amount: '({to} (토큰|개|) (으로|로|까지)|{by} (토큰|개|) (만큼|정도|쯤|만|)|{double} (로|))',
  more: '(조금 (만|)|) (더|) (추가로|)',
  raise: '(늘려|늘리기|늘리자|올려|올리자|높여|증액|연장|추가|상향|확대|확장|충전) (해|시켜|하자|하기|) (요청|)',
  status: '(현황|상태|잔량|확인|조회|얼마 (야|예요|)|얼마 (나|) 남았 (어|어요|나|나요|지|니|는지|습니까))',
};
const KO_OPENING = `${KO.reason} ${KO.today}`;
const KO_END = `${KO.more} ${KO.raise}`;

export const showing: CommandWords = {
  name: 'budget.show',
  intent: 'read',
  says: {
    en: `((show|check) (me|)|what's|what is|) ((the|) remaining|) ${EN.budget} (status|left|remaining|) ${EN.today},
      how much (of|) ${EN.budget} (is|do (we|i) have|) (left|remaining) ${EN.today},
      how many tokens (are|do (we|i) have|) (left|remaining) ${EN.today}`,
    ko: `${KO.today} (남은|) ${KO.budget} (이|) (${KO.status}|) ${SHOW.ko},
      ${KO.today} (남은|) ${KO.tokens} (이|) ${KO.status} ${SHOW.ko},
      ${KO.today} (남은 ${KO.tokens}|(모델|llm|ai) 토큰) ${SHOW.ko}`,
  },
  example: BUDGET_COMMANDS.show,
};

/** `by` is an increase, and `to` a new total. `unclear` is what stands in the place of an amount, and is none. */
export type Extension = { by: Amount; to: Amount; double: true; unclear: string; reason: string };

export const extending: CommandWords<Extension> = {
  name: 'budget.extend',
  intent: 'write',
  says: {
    en: `${EN_RAISE} ${EN.reason},
      ${EN_RAISE} ((by|with|) ${EN.amount}|(up|) to {to}) ${EN_END},
      ${EN.opening} ${EN.give} ${EN.amount} (tokens|(token|tokens|) (to|for|of) ${EN.budget}) ${EN_END},
      ${EN.opening} {double} ${EN.budget} ${EN_END},
      ${EN.budget} + {by} (more|extra|) ${EN_END},
      ${EN_RAISE} (by|with|(up|) to) {unclear} ${EN_END},
      ${EN.opening} ${EN.give} {unclear} (to|for|of) ${EN.budget} ${EN_END}`,
    ko: `${KO_OPENING} ${KO.budget} ${KO.today} ${KO.more} (${KO.amount}|) ${KO_END},
      ${KO_OPENING} ${KO.tokens} ${KO.today} ${KO.more} ${KO.amount} ${KO_END},
      ${KO_OPENING} ({to} 토큰 (으로|까지)|{by} 토큰 (만큼|정도|쯤|만|)) ${KO_END}`,
  },
  slots: {
    by: slots.amount,
    to: slots.amount,
    double: slots.flag({ en: 'double', ko: '(두|2) 배' }),
    unclear: slots.words,
    reason: slots.words,
  },
  example: BUDGET_COMMANDS.extend,
};
