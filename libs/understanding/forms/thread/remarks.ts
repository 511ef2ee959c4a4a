// People talk around a follow-up: "ignore 192.0.2.15, that is our load test". These remarks are known by their grammar.
// They are dropped only where the rest edits the last form, which already says what the question is about.

/** Words with no number and no literal among them. */
const TALK = String.raw`(?:[^\d\uE000-\uF8FF,.?!]|(?<=[a-z])\d(?=[a-z]))`;

const REMARKS = [
  // Why something is picked or left out.
  `[,.?] (?:thats|that is|its|it is|this is|they are|those are|these are) (?:our|my|just|when|an?|probably) ${TALK}+[.!]*$`,
  `[,.] (?:i|we) (?:already )?know (?:about )?(?:those|them|that)${TALK}*[.!]*$`,
  `(?<=\\b(?:only|just)\\b.*)[,.] (?:i |we )?(?:dont|do not|not) care about [^,.?]+[.!]*$`,
  `[은는] ${TALK}{1,15}?(?:니까|라서|이라)(?= (?:빼|제외))`,
  String.raw`(?<=\?) (?:(?:they|it|that) should(?:nt| not|) be|(?:i am|im|we are) (?:on leave|away|out|off)${TALK}*)[.!]*$`,
  `(?<=줘|주세요|보자|빼) (?:(?!만 |빼|제외|말고|별)${TALK}){1,20}(?:임|같음|같아요?|같은데요?|거든요?|라서요?)[.!~]*$`,
  // A correction's opening.
  '^no[,.] ',
  // What the asker has just done.
  `^(?:(?:i|we) )?(?:just )?(?:restarted|rolled back|reverted|redeployed|deployed|fixed|scaled|purged|patched)${TALK}*[.,!] `,
  `^(?:[가-힣]+ ){0,2}[가-힣]+(?:했음|했어요?|했습니다|됐음)[.,!] `,
  // Surprise at the answer.
  '[이가]? ?(?:왜케|왜 ?이렇게|왜 ?이리) (?:많|높)[아지냐]요?[.?]*(?= [^ ])',
  ' (?:is|are) still (?:alive|around|a thing|up)[?!.]+(?= [^ ])',
  // How a correction is spelt.
  ' with an? (?:dash|hyphen|underscore)[.!]*$',
].map((remark) => new RegExp(remark, 'i'));

/** Questions whose two halves belong together. */
const REWORDINGS: [RegExp, string][] = [
  [
    /^(?:is|are|does|do) (?:that|this|it|those|these) (?:counting|including|include|count) ([^?]+)\? (?:if so,? )?(?:please |can you )?(?:take|leave|filter|strip) (?:them|those|it|that) out/i,
    'except $1',
  ],
  [/^(.+?)[도이가]? 포함(?:된 ?거|된 ?건|이)?(?:야|에요|예요|인가요|가요)\? (?:그럼 )?(?=빼|제외)/, '$1 '],
  [/^break (.+?) (?:down|out) (?=by |per )/i, '$1 '],
  [/^(?:swap|replace) .+? (?:for|with) /i, 'what about '],
  [/^where (?:are|is|were|was) ((?:(?!coming).)+) from[?.]*$/i, '$1 from where'],
];

export function withoutRemarks(text: string): string {
  const reworded = REWORDINGS.reduce((said, [loose, plain]) => said.replace(loose, plain), text);
  return REMARKS.reduce((said, remark) => said.replace(remark, ' '), reworded).trim();
}
