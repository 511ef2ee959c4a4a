// Takes out the words that only lead up to a question: a greeting, who wants to know, and what the answer is for.

/** What people prepare when they ask for a figure. */
export const DOCUMENT =
  '(?:report|deck|slides?|sheet|spreadsheet|audit|review|meeting|post-?mortem|presentation|ticket|doc|retro|board|' +
  'standup|recap|update|sync|budget|questionnaire|write-?up|invoice|qbr|rca)';

const OPENERS = [
  '(?:hi+|hey+a?|hiya|howdy|hello|yo+|omg|good (?:morning|afternoon|evening)|morning)(?: (?:team|all|folks|guys|bot|there))?',
  'ok|okay|k|great|cool|nice|got it|perfect|interesting|weird|huh|hm+|oops|oh|ah|um|well|so|wait|then|right|alright',
  'btw|thanks|sanity check|go(?= back)|(?:sorry if this is an? )?(?:dumb|stupid|silly|random|noob|basic) (?:question|q)(?: but)?|qq',
  'quick (?:1|check)|handover(?: time)?',
  // "Now by country" opens a follow-up. Before other words, "now" is a time.
  'now(?= (?:by|per|just|only|show|for|the|do|split|group|compare|without))',
];
/** These open a message. Later in it they are words like any other: "is the traffic ok?". */
const OPENING = new RegExp(String.raw`^(?:(?:${OPENERS.join('|')})(?![\w-])[\s,.!:-]*)+`, 'i');

const ASKS =
  '(?:is|are|was|were) (?:asking|wondering)|wants? to (?:know|see)|needs? to know|asked|asks|' +
  '(?:wants?|needs?|would like)(?: evidence of| proof of|(?= (?:a list|the|our|all|to see) ))';
/** "My manager wants to know": whoever asks, the question is the same. */
const REPORTED = new RegExp(
  String.raw`^(?:(?!never|not|no )[a-z]+ ){1,4}?(?:${ASKS})(?: me| us)?(?: for| about)?(?= \S)`,
  'i',
);

/** "For the monthly report" is made of words that a question has too, so it is taken out first. */
const ENGLISH_PURPOSE = new RegExp(`^for (?:an?|the|my|our) (?:[a-z]+ ){0,2}${DOCUMENT}[,:]`, 'i');
/** Who the answer is for. In capitals, HR and IT would pass for countries. */
const DEPARTMENT = /[,.] for (?:HR|IT|PR|BI|finance|legal|marketing|sales|support|compliance)[.!]?$/i;
/** What the asker will do with the answer: "the DS record, to paste at the registrar". */
const HANDING_ON = / to (?:paste|attach|enter|(?:give|hand|send) (?:to )?(?:the|our|my))\b[a-z ]*[.?]?$/i;
/** Examples in brackets do not narrow what they are examples of: "by source (WAF, rate limits etc.)". */
const EXAMPLES = /\((?:(?:e\.?g\.?|like|such as|예:?) [^()]{1,60}|[^()]{1,60} (?:etc\.?|등등?))\)/gi;
/** Who passed on an ID or an address: "고객이 보내준" (that a customer sent). */
const PASSED_ON = /(?:고객|사용자|유저|파트너|업체)(?:님|사)?[이가] (?:보내|알려|전달해) ?(?:준|주신) /g;
/** A purpose inside a Korean sentence: "감사 제출용으로" (to submit for the audit). */
const KOREAN_PURPOSE = new RegExp(
  [
    // The occasion: an audit, a week, the executives.
    String.raw`(?:(?:ISMS(?:-P)?|SLA|심사|감사팀?|주간|월간|분기|임원|보안|내부|장애)\s?)*`,
    // The use: a report, a meeting, evidence.
    String.raw`(?:보고서?|리포트|자료|회의|증적|제출|전달|대응|백업|점검|공유|회고|정산|발표|심사|감사|질의서|문서|장표|이관|(?<![가-힣])확인|참고|기록)\s?`,
    // 용 (for) and an ending, or 에 넣게 (to put in) and the like.
    '(?:(?:용|(?<=증적|자료)(?=으?로))(?:으?로|도로|인데요?|입니다|이에요|이요|임)?|',
    '에 ?(?:넣|쓰|올리|첨부하)(?:게|려고)요?|에 ?(?:넣어|써|올려)야 ?(?:해서|하는데|돼서)요?|에 ?(?:넣을|쓸|들어갈)(?: ?[거건]\\S*)?)(?![가-힣])',
  ].join(''),
  'gi',
);

export function withoutOpening(text: string): string {
  return text
    .replace(OPENING, '')
    .replace(ENGLISH_PURPOSE, '')
    .replace(HANDING_ON, '')
    .replace(DEPARTMENT, '')
    .replace(PASSED_ON, '')
    .replace(EXAMPLES, ' ')
    .replace(REPORTED, 'show')
    .replace(KOREAN_PURPOSE, ' ');
}
