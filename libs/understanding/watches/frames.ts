// The words that ask to be told, sent or kept informed. They frame a question, and are no part of it.
import { LITERAL, pattern, PLEASE } from './sentence.ts';

const TO_ME = '(?:(?:나|저|우리)(?:한테|에게|를|도)? |날 )?';
const AT_ONCE = '(?:(?:바로|즉시|곧바로) ?)?';
const SET_UP = "(?:set ?up|set|create|add|make|schedule|(?:i|we)(?: want| need|'d like| would like))";

/** These can only be about the future. */
export const ALERT_ME = pattern`\b(?:(?:ping|alert|notify|page|warn|dm|pm|wake|message|nudge|bug|inform|intimate|mention|tag|poke|buzz)(?: (?:me|us))(?: up)?|
  (?:give|send|drop|shoot) (?:me |us )?an? (?:shout|ping|heads[- ]up|alert|note|message|dm|warning|notification)|
  ${SET_UP} (?:me )?an? (?:alert|alarm|watch)|(?:i|we)(?: want| need|'d like) to (?:know|hear(?: about it)?|be (?:told|notified|alerted|pinged))|
  (?:(?:can|could) (?:i|we) (?:get|have)|(?:i|we) (?:need|want)) an? (?:alert|ping|heads[- ]up|dm|notification)|(?:get|be) (?:notified|alerted|told)|raise the alarm|drop a line|hmu|shout|holler|yell|scream|
  (?:ping|alert|notify|warn|post|flag it|dm)(?= (?:only )?(?:if|when|whenever|on any)\b|[ ,.!]*$))\b|
  ${TO_ME}${AT_ONCE}${TO_ME}(?:(?:알림|알람|경고|멘션|태그|호출|(?<![가-힣])콜|핑|노티|noti|통보|공지|제보|연락|\bdm|디엠|메시지)[을를]? ?(?:하나 )?(?:보내|만들어|걸어|설정해?|등록해?|해|울려|쏴|날려|받고 ?싶[가-힣]{1,3}|받을 ?수 ?있[가-힣]{1,3})?|불러|깨워|찔러)${PLEASE}(?=[ .!?~]*$|[ .!?~]+(?:${LITERAL}|전체 존))`;

/** These may also ask about the present, as in "tell me if DNSSEC is on". */
export const TELL_ME = pattern`\b(?:(?:tell|update) (?:me|us)|let (?:me|us) know|lmk|say so|say something)\b|
  ${TO_ME}${AT_ONCE}${TO_ME}(?:알려|말해|말씀해|일러|쏴|공유(?= ?바)|얘기해|공유해?|보고해|올려|보내|남겨)${PLEASE}(?=[ .!?~]*$|[ .!?~]+(?:${LITERAL}|전체 존))`;

export const IF = pattern`\b(?:only )?(?<word>if|whenever|when|once(?! an? (?:day|week|month|hour)\b)|as soon as|the (?:moment|minute)|(?:every|any|each) ?time|in case|the second)\b`;

export const KEEP_AN_EYE = pattern`(?:^|(?<=[,:] ))(?:start )?(?:watch(?:ing)?|monitor(?:ing)?|keep (?:an eye on|watching|tabs on|watch on)|${SET_UP} a watch (?:on|for))\b|
  (?:계속 |잘 )?(?:지켜 ?(?:봐|보다가|보고)|(?:감시|모니터링) ?(?:하다가|하고|해|걸어|시작해?|(?=부탁))|보고 ?있다가|보다가)${PLEASE}`;

export const CHECK = pattern`^check\b|(?:확인|체크)(?:해서|하고|해 ?보고)`;

/** These ask for something to be delivered. */
export const SEND = pattern`(?:^|(?<=[,:] ))(?:${SET_UP}(?= (?:an? )?(?:\w+ )?(?:report|digest|summary)\b| ?$)|schedule|keep (?:me|us) (?:posted|updated)(?: on)?|update (?:me|us)(?: on| with)?|
  (?:send|post|dm|drop|share|deliver|(?:re)?run|repeat|do|check|put|ping (?:me|us) with|keep(?= (?:this|that|it)\b))(?: (?:me|us))?(?: with)?|report(?: on)?|(?:can|could|may) (?:i|we) (?:get|have)|(?:i|we)(?: want| need|'d like| would like))\b|
  ${TO_ME}(?:보내|올려|돌려|쏴|띄워|남겨|(?:공유|보고|전송|발송|게시|실행|반복|예약|리포트|업데이트|체크|확인|\bdm|디엠)(?: ?해|(?= ?(?:부탁|줘|주세|바[람랍]|요망|$)))|받아 ?볼 ?수 ?있[가-힣]{1,3}|받(?:아 ?보)?고 ?싶[가-힣]{1,3}|받을 ?수 ?있[가-힣]{1,3}|받아 ?볼래요?)${PLEASE}`;

/** These also begin any ordinary question. */
export const SHOW = pattern`^(?:give|get|show|tell|list)(?: (?:me|us))?\b|${TO_ME}(?:알려|보여|뽑아|볼 ?수 ?있[가-힣]{1,3}|정리해|(?:집계|리스트업)해?|표로(?= ?$)|(?<![가-힣])해|(?<![가-힣])(?=줘|주세요|부탁))${PLEASE}`;

export const ONLY_NEWS = pattern`\b(?:but )?(?:only|just) (?:(?:tell me|post|show|report|send)(?: me)? )?(?:(?<added>what(?:'s| is) new|(?:the )?new (?:ones|findings|items|stuff|issues|problems)|if (?:there(?:'s| is) )?(?:some|any)thing(?:'s| is)? new)|
  what(?:'s| has)? changed|(?:the )?(?:changes|differences|diffs?)|(?:if|when) (?:it|something|anything) (?:changes|(?:has )?changed))\b|\b(?<added>new (?:ones|findings|items)) only\b|
  (?:(?<added>새로 ?(?:생긴|나온|추가된|발견된|뜬)|새로운|신규)|바뀐|달라진|변경된) ?(?:것|거|항목|내용|문제|건|점|부분)?만|바뀌면만`;

export const REMINDER = pattern`^remind (?:me|us|#\S+) (?!(?:what|which|who|how|where|why|when|of|if|whether)\b)|\bset (?:me )?a reminder\b|리마인드|리마인더`;

/** A question about something that recurs, such as "why does it crash every night?", asks for no schedule. */
export const ABOUT_THE_PAST = pattern`^(?:what|which|who|how|is|are|was|were|did|does|do (?!this|that|it|the same)|has|have)\b|\b(?:why|how come|happen(?:s|ed|ing)|getting|keeps|seeing)\b|
  \b(?:every|each) (?:\d+ ?)?\w+(?: at \S+)? (?:(?:for|over|in|during|of) )?(?:the )?(?:last|past|this|since|yesterday|today|so far)\b(?![\w ]{0,12}'s)|
  왜|원인|이유|[는은던]데|는지|인지|던 |(?:지난 ?[주달]|이번 ?[주달]|어제|오늘|동안|간) (?:매[일주시]|\d+ ?(?:분|시간)마다)`;

export const IMMEDIATELY = pattern`\b(?:immediately|right away|straight away|asap|at once)\b`;
