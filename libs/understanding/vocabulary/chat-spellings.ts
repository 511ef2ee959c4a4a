/** Maps English words to the short forms that people type for them on a phone. */
const SHORT_FORMS: Record<string, string> = {
  what: 'wat wht wut whta',
  whats: 'wats whts wuts',
  'where is': 'wheres',
  'who is': 'whos',
  'when is': 'whens',
  'why is': 'whys',
  how: 'hw',
  which: 'wich whch',
  when: 'wen whn',
  where: 'wer whr',
  the: 'teh da th',
  them: 'em',
  i: 'im ive',
  just: 'jus jst juz',
  have: 'hav hv',
  from: 'frm',
  for: 'fr fo',
  with: 'wit wth',
  you: 'u ya',
  about: 'bout abt',
  until: 'til till',
  next: 'nxt',
  last: 'lst',
  every: 'evry',
  many: 'mny',
  much: 'mch',
  now: 'rn',
  no: 'nah nope',
  please: 'plss pleez pleas',
  'let me': 'lemme',
  'want to': 'wanna',
  'have to': 'gotta',
  'fails to': 'cant wont',
  'is not': 'isnt aint',
  'does not': 'doesnt',
  'did not': 'didnt',
  'are not': 'arent',
  because: 'cuz coz bc',
  someone: 'sum1 some1',
  anyone: 'any1',
  something: 'smth sth',
  people: 'ppl',
  today: 'tdy',
  month: 'mnth mth',
  account: 'acct',
  'they are': 'theyre',
  cache: 'chache cahce cach',
  yesterday: 'yday',
  midnight: 'midnite',
  tonight: 'tonite',
};

export const LONG_FORMS = new Map(
  Object.entries(SHORT_FORMS).flatMap(([long, shorts]) => shorts.split(' ').map((short) => [short, long.split(' ')])),
);

/** Corrects Korean that is spelt as it sounds, or typed without the Shift key: "잇엇음", "보여조", "마니". */
export function standardKorean(text: string): string {
  return text
    .replace(/(?<![무타])[잇엇앗엿됏햇겟겻렷졋썻왓갓봣떳혓췃](?![가-힣]*\.[a-z])/g, doubleFinal)
    .replace(/(?<=[여려해아어워와봐])(?:조|죠|줭|줘잉|쥬|주셈|도라)(?![가-힣])/g, '줘')
    .replace(/(?<=[여려해아어워줘봐])바(?![가-힣])/g, '봐')
    .replace(/(?<![시지장단관초만거결차고저정])점(?=[요여]?(?![가-힣]))/g, '좀')
    .replace(/(?<![슈이래])머(?=[머있였임야로])|(?<=머)머/g, '뭐')
    .replaceAll('걍', '그냥')
    .replace(/(?<![루어])마니/g, '많이')
    .replace(/왜\s?(?:케|캐|이케|이리)/g, '왜 이렇게');
}

/** Changes a syllable's final ㅅ to ㅆ, which is the next final consonant in Unicode's order. */
function doubleFinal(syllable: string): string {
  return String.fromCharCode(syllable.charCodeAt(0) + 1);
}
