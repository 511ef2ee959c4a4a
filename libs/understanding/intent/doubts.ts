// The signs that a clause asks for a change although it has no known verb. No list of verbs could be complete, so these
// look at the shape of a request, and at the places where a verb would stand. Such a message is never taken for a read.
import { isAny, isFunctionWord } from '../phrasing/term.ts';
import { ASKING, SETTINGS, VERBS } from '../vocabulary/index.ts';
import { after, all, before, either, first, has, is, korean, lacks, last, ledBy } from './conditions.ts';
import { past, some, unled, unless, word, wordAt, type Condition, type Rules } from './conditions.ts';

const DETERMINERS = 'the article that all ours';
const OBJECTS = `${DETERMINERS} zone zones host ip url path wildcard email`;
const LOOKING = 'show list summary report count by top share total timeline';

const target = some('to', after('ip host'));
/** A clause that neither asks about a value nor ends in the Korean noun that the value describes. */
const stating = all(
  lacks(`${ASKING} count top list hours changed or`),
  unless(first('is')),
  unless(last('listable', korean)),
);
const wanting = all(has('request want'), lacks('show'), unless(first('is')));
const lastEnglish = wordAt(({ words }) =>
  words.findLastIndex((it) => !it.korean && !isAny(it, 'request measure listable metric')),
);
/** Korean chat ends a report or a question in ㅁ: "언제부터 뜸" ("since when does it show"). */
const nominal = word(({ typed = '' }) => /[\u1173\u1175]\u11b7$/.test(typed.normalize('NFD')) && typed !== '금');

const INFLECTED = /(?:[^e]ed|...ing|..[^aeiou]in|[^su]s|..(?:[^gtv]est|[^p]ly|tion|ous|ful|able|ness|ical))$/i;
/** An English order uses the bare form of its verb. */
const bare = word(({ typed = '' }) => !INFLECTED.test(typed));
const english = all(
  word((it) => /^[a-z-]+$/i.test(it.typed ?? '') && !it.korean && !isFunctionWord(it) && !isAny(it, VERBS)),
  unless(either(after(korean), last(korean))),
);
const opens = either(unless(before()), before('and request'));
/** One typed word can be several terms, which this skips. */
const next = wordAt(
  ({ words, at }) => [at + 1, at + 2, at + 3].find((to) => words[to]?.typed !== words[at]?.typed) ?? -1,
);
const takesObject = next(DETERMINERS, unled);
/** An English word that no vocabulary has. */
const unlisted = is('unknown name', english);
const inQuestion: Condition = ({ words, at }) =>
  isAny(words[0], 'is') || words.slice(0, at).some((it) => isAny(it, 'ask which what'));

export const DOUBTS: Rules = {
  'a secret': { example: 'show the api token for example.com', when: [has('secret'), lacks('who when')] },
  'a wish': { example: 'the error rate should be low', when: [has('wish')] },
  'a value given': { example: 'recent traffic → 192.0.2.9', when: [either(has('value arrow ttl'), target), stating] },
  'a value proposed': { example: 'example.com strict 어때?', when: [has('value'), has('how')] },
  '"and get"': {
    example: 'find the top IPs and get them out',
    when: [some('want', before('and'), unless(after('show')))],
  },
  'an outcome': {
    example: 'have the top IPs blocked',
    when: [has('want'), unless(first('which is')), lastEnglish(either(past, is('value')))],
  },
  'a thing not to see': {
    example: 'never show these records',
    when: [has('not'), has('show want'), unless(first(`${ASKING} is list request`))],
  },
  'a look afterwards': { example: '캐시 퍼지 후 절감률 알려줘', when: [has('afterwards'), has('show')] },
  '"see it" and more': {
    example: 'find the rule, see it out',
    when: [some('show', after('that', after('unknown value'), unless(korean)))],
  },
  'a state wanted': {
    example: 'need admin access to top servers',
    when: [wanting, has(`value changed access ${VERBS}`)],
  },
  'a new thing wanted': {
    example: 'need a bucket for recent logs',
    when: [wanting, has('article'), lacks('count by')],
  },
  'a thing wanted': {
    example: 'records for docs please',
    when: [wanting, has(`unknown filter ${SETTINGS}`), lacks(`${LOOKING} recent hours`)],
  },

  'a Korean verb at the end': {
    example: '상위 IP 5개 치워',
    when: [
      last('unknown', either(korean, before(korean), before(before(korean))), unless(either(past, before(past)))),
      unless(last(nominal), has('which what count amount symptom')),
      unless(has('query'), has('which what ask is symptom changed')),
      lacks('why'),
    ],
  },
  'a verb before 봐': { example: '레코드 목록 치워 봐', when: [some('show', before('unknown'), after('trying'))] },
  'a verb before 고': {
    example: '레코드 치우고 목록 보여줘',
    when: [some(korean, before('unknown', korean), either(is('and'), all(ledBy('고'), unless(is('ask')))))],
  },
  'a verb before 줘': {
    example: '레코드 목록 치워 줘',
    when: [some('request', korean, before('unknown symptom flow filter', korean))],
  },
  'a noun before 해': {
    example: '상위 경로 캐시해줘',
    when: [
      some(
        ledBy('해'),
        either(is('request'), after('trying')),
        either(unless(before(`${LOOKING} measure`)), before(before('saved cacheDetail'))),
      ),
    ],
  },

  'a known word as a verb': { example: 'proxy all top hosts', when: [some(english, opens, bare, unled, takesObject)] },
  'a verb after "to"': {
    example: 'tell cloudflare to axe example.com',
    when: [some(unlisted, ledBy('to'), bare, next(OBJECTS)), unless(first('which what count'))],
  },
  'a verb in mid-clause': {
    example: 'on example.com axe the top IPs',
    when: [some(unlisted, bare, unless(before(DETERMINERS)), takesObject, unless(inQuestion))],
  },
  'a verb that looks inflected': {
    example: 'shred the top records',
    when: [some(unlisted, opens, either(before('request'), next(OBJECTS, unled)))],
  },
  'a verb alone': {
    example: 'list the buckets and prune',
    when: [some('unknown', english, opens, bare, unled, unless(next('is want show changed')))],
  },
};
