// The English and Korean ways to ask about the model budget, or to extend it.
const whole = (...parts: string[]): RegExp => new RegExp(`^${parts.join('')}$`, 'i');

const EN = {
  budget: String.raw`(?:(?:the|our|my|today['’]?s|daily) ){0,2}(?:(?:model|llm|ai) )?(?:(?:tokens? )?budget|token (?:limit|cap|quota))`,
  ask: String.raw`(?:(?:incident|outage)[:,-]? )?(?:(?:can|could|would) (?:you|we) (?:please )?|let['’]?s |please )?`,
  raise: '(?:extend|increase|raise|bump(?: up)?|top[ -]?up|lift|boost|expand|up)',
  today: '(?:,? (?:(?:just |only )?for )?today(?: only)?)?',
  amount: String.raw`(?:another |an extra |\+ ?)?(?<amount>[$\d.-][\w.,%$ ]{0,24}?)(?: more| extra)?`,
  anyAmount: String.raw`(?:another |an extra |\+ ?)?(?<amount>.{1,30}?)(?: more| extra)?`,
  why: String.raw`(?:(?:,| -| for| during| because| due to)[a-z'’ ]{0,30} (?:incident|outage))?(?:,? (?:thanks|thx))?`,
};
const EN_END = `(?: ?tokens?)?${EN.today}${EN.why}`;

const KO = {
  why: '(?:(?:장애|인시던트|긴급)[가-힣 ]{0,12}?(?:라|라서|때문에|니|니까|으로|로|중|중인데|[,:.!]) )?',
  today: '(?:(?:오늘|금일)(?: ?하루)?(?:의|자|치|만|은)? ?)?',
  budget: '(?:(?:일일|하루|내|제) ?)?(?:(?:모델|llm|ai) ?)?(?:(?:토큰 ?)?(?:예산|버짓|budget)|토큰(?: ?한도)?)',
  amount:
    String.raw`(?<amount>[\d일이삼사오육칠팔구십백천만][\d.,%km일이삼사오육칠팔구십백천만억 ]{0,20}?)(?:(?<=만)만)?` +
    ' ?(?:토큰|개)?(?: ?(?:(?<to>으?로|까지)|만큼|정도|쯤|을|를)|(?<=토큰|개)만)? ?',
  more: '(?:(?:좀|조금만?|더|추가로) ?){0,3}',
  raise:
    '(?:늘려|늘리기|늘리자|올려|올리자|높여|증액|연장|추가|상향|확대|확장|충전)(?: ?좀)?(?: ?(?:해|시켜|하자|하기))?' +
    '(?: ?(?:줘요?|줄래요?|주라|주세요|주실래요|주시겠어요|주십시오|(?:줄|주실) ?수 ?있(?:어요?|나요|을까요?)|부탁(?:해요?|합니다|드려요|드립니다)?|요청|바랍니다))?',
};

/**
 * Phrases that extend the budget. The group `amount` captures any amount given. The group `to` matches when that amount
 * is the new total and not an increase.
 */
export const EXTEND_PHRASES = [
  whole(EN.ask, `${EN.raise} ${EN.budget}`, EN.today, EN.why),
  whole(EN.ask, `${EN.raise} ${EN.budget}`, EN.today, ` (?:by|with|(?:up )?(?<to>to)) ${EN.anyAmount}`, EN_END),
  whole(EN.ask, `${EN.raise} ${EN.budget}`, EN.today, `[,:]? ${EN.amount}`, EN_END),
  whole(EN.ask, `(?:add|grant|give (?:us|me)) ${EN.anyAmount}(?: tokens?)? (?:to|for|of) ${EN.budget}`, EN_END),
  whole(EN.ask, `(?:add|grant|give (?:us|me)) ${EN.amount} tokens`, EN.today, EN.why),
  whole(EN.ask, `(?<double>double) ${EN.budget}`, EN.today, EN.why),
  whole(EN.budget, String.raw` ?(?=\+)`, EN.amount, EN_END),
  // The lookahead requires a word for "budget", or an amount. Without either, 토큰 (token) may mean an API token.
  whole(
    '(?=.*(?:예산|버짓|budget|한도|[\\d십백천만]))',
    KO.why,
    KO.today,
    `${KO.budget}[을를은]? ?`,
    KO.today,
    KO.more,
    `(?:${KO.amount})?`,
    KO.more,
    KO.raise,
  ),
  whole(KO.why, KO.today, `${KO.budget}[을를은]? ?`, '(?<double>(?:두|2) ?배)로? ?', KO.raise),
  whole(KO.why, KO.today, '(?=.*토큰)', KO.amount, KO.more, KO.raise),
];

export const SHOW_PHRASES = [
  whole(
    `(?:(?:show|check)(?: me)? |what(?:['’]?s| is) )?(?:(?:the )?remaining )?${EN.budget}(?: status| left| remaining)?`,
    EN.today,
  ),
  whole(`how much (?:of )?${EN.budget} (?:is |do (?:we|i) have )?(?:left|remaining)`, EN.today),
  whole('how many tokens (?:are |do (?:we|i) have )?(?:left|remaining)', EN.today),
  whole(
    `${KO.today}(?:남은 ?)?(?!토큰$)${KO.budget}[이은]?`,
    '(?: ?(?:현황|상태|잔량|확인|조회|얼마(?:야|예요)?|얼마나? ?남았(?:어요?|나요?|지|니|는지|습니까)))?',
  ),
  whole(KO.today, '남은 ?토큰'),
];
