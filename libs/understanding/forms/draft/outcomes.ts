// An order can name its outcome in place of a verb of change. Each of its words is then harmless alone: "be", "get" and
// "show" are filler in a question. Only their shape gives the order away.

/** `[\uE000-\uF8FF]` is a literal, such as a host name (see words/tidy.ts). Each pattern is named by its example. */
const OUTCOMES: Record<string, RegExp> = {
  'need the cache purged': /\bneed the (?:\S+ ){1,3}[a-z]+ed\b(?! (?:by|[a-z]+s\b))/i,
  /** After a plural, the participle only describes: "can I get the IPs blocked today". */
  'can we get Brotli enabled':
    /\b(?:(?:can|could) (?:we|i|you) (?:please )?(?:get|have)|want|need|like) (?:(?!(?:with|where|to|what|which|how|of|is|was|got|a|the|(?!requests from)[a-z]+[^\Wlp]s|ips) )\S+ ){1,3}(?:(?:block|challeng|allow|enabl|disabl|cach|prox[iy]|bypass|redirect)ed|(?:turn|switch)ed o(?:n|ff))(?:\W*$| (?:on|for|from|please|pls)\b)/i,
  /** The causative, "make it so that…". What is only to be seen, or said briefly, is no change. */
  '한국에서만 접속되게 해줘':
    /(?<!보이|나오|[볼알] ?수 ?있|(?:간단|자세|상세|정확|급|편)하|[짧길크작쉽넓좁]|빠르|보기 ?좋|[그이저]렇|어떻|[는은인한된그이저])(?:게끔?|도록) ?(?:좀 ?)?(?:해(?![서당])|하[자죠]|만들어|(?:설정|처리) ?(?:해|좀|부탁|$)|부탁|[.!~]*$)/,
  /** A copy that has a destination. Without one, the asker wants a text to paste. */
  'example.net에도 복사해줘': /[\uE000-\uF8FF] ?(?:존 ?)?(?:에도?|에다가?|으?로도?) .*복[사제]/,
  /** These are shown to visitors, and not to the asker. */
  '캡차 띄워':
    /(?:캡[차챠]|[챌첼]린지|captcha|challenge|(?:점검|차단|안내|에러|오류) ?(?:페이지|화면))[을를만]? ?(?:좀 ?)?띄[워우]/i,
  'show a captcha to China':
    /\b(?:show|display|give|get|gets) (?!me |us )(?:\S+ ){0,3}an? (?:managed |js )?(?:captcha|challenge|(?:block|error|maintenance) page)(?:\W*$| (?:to|for|on)\b)/i,
  'you know what to do': /\bknow what to do\b/i,
};

export function asksForOutcome(text: string): boolean {
  return Object.values(OUTCOMES).some((pattern) => pattern.test(text));
}
