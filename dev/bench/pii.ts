import { randomBytes } from 'node:crypto';
import { createTokenizer } from '#libs/privacy';
import { check, percentile, rounded } from './measure.ts';

const MEGABYTE = 1_000_000;
const ROUNDS = 5;

const address = (index: number): string => `10.${(index >> 16) & 255}.${(index >> 8) & 255}.${index & 255}`;
const hex = (index: number): string => Math.imul(index, 0x9e3779b1).toString(16).replace('-', '').padStart(8, 'a');

interface Sample {
  piece(index: number): string;
  /** What no pass may leave in the text. */
  hidden?: RegExp;
}

const logLine = (index: number): string =>
  `2027-01-02T08:45:19.123Z INFO room=A4BX trace=${hex(index).repeat(4)} GET /rooms/${index}/players 200 in 12 ms`;

/** Each is a near miss for some rule, of the kind that makes a careless pattern quadratic. */
const FRAGMENTS =
  'a|a@|a.|a:|:|://a:|eyJ|sk-|basic |token |토큰은|password:|pw |@tcp(|1|4|1.|1 |+1 |010-|4111 |%25|\\|&amp;|\u00a0'.split(
    '|',
  );

const SAMPLES: Record<string, Sample> = {
  prose: {
    piece: (index) =>
      `example.com 최근 ${index % 24}시간 캐시 절감율은? The origin answered slowly, so check the rules for zone ${index}.\n`,
  },
  'log lines': {
    piece: (index) => logLine(index) + (index % 10 === 0 ? ` user${index}@example.com from ${address(index)}\n` : '\n'),
    hidden: /@example|from 10\./,
  },
  // One value of each kind makes every rule run, and one URL escape makes the tokenizer read the text twice.
  'log lines of every kind': {
    piece: (index) =>
      logLine(index) +
      (index % 50 === 0 ? ` ?to=u${index}%40example.com 2001:db8::7 010-1234-5678 token=a1b2\n` : '\n'),
    hidden: /%40|db8::|-5678|=a1b2/,
  },
  'JSON rows': {
    piece: (index) =>
      `{"id":"${hex(index).repeat(4)}","type":"A","name":"host${index}.example.com","content":"${address(index % 200)}","proxied":true,"ttl":300,"modified_on":"2027-01-02T08:45:19Z"},`,
    hidden: /"10\./,
  },
  'escaped log lines': {
    piece: (index) => `${JSON.stringify(JSON.stringify({ line: logLine(index), url: '/find?q=%EA%B0%80%20b' }))}\n`,
  },
  'times in milliseconds': { piece: (index) => `${1_801_011_234_567 + index},` },
  ...Object.fromEntries(
    FRAGMENTS.map((piece) => [`"${piece.replace('\u00a0', 'no-break space')}" repeated`, { piece: () => piece }]),
  ),
  'card-like numbers': { piece: (index) => `${4111_1111_0000_0000 + index} `, hidden: /4111111100000002/ },
  // These are all personal data, and each value needs its own keyed hash.
  'distinct emails': { piece: (index) => `user${index}@example.com `, hidden: /@/ },
  'distinct addresses': { piece: (index) => `${address(index)} `, hidden: /10\./ },
  'distinct IPv6 addresses': { piece: (index) => `2001:db8::${hex(index).replace(/..../, '$&:')} `, hidden: /::/ },
};

const AUDIT_EVENT = {
  source: 'cloudflare',
  instance: 'default',
  verdict: 'read',
  summary: `GET /zones/${hex(1).repeat(4)}/dns_records?type=A`,
  ms: 12,
};
const EVENTS = 5_000;

export interface PiiFigures {
  megabytesPerSecond: number;
  /** The time for four times the text, over four times the time: 1 is linear, 4 is quadratic. */
  growth: number;
}

function sampleText(sample: Sample, characters: number): string {
  const pieces: string[] = [];
  for (let length = 0; length < characters; length += pieces.at(-1)?.length ?? 0) {
    pieces.push(sample.piece(pieces.length));
  }
  return pieces.join('');
}

/** The median CPU time, which other work on the machine moves least. */
function medianMs(work: () => void): number {
  const times = Array.from({ length: ROUNDS }, () => {
    const before = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1_000;
  });
  return percentile(times, 0.5);
}

function measureSample(sample: Sample): PiiFigures {
  const tokenize = (text: string): string => createTokenizer(randomBytes(32), 'bench').tokenize(text);
  const [quarter, whole] = [sampleText(sample, MEGABYTE / 4), sampleText(sample, MEGABYTE)];
  check(!sample.hidden?.test(tokenize(whole)), `tokenizing left ${sample.hidden?.source} in the text`);
  const [quarterMs, wholeMs] = [medianMs(() => tokenize(quarter)), medianMs(() => tokenize(whole))];
  return {
    megabytesPerSecond: rounded(Buffer.byteLength(whole) / MEGABYTE / (wholeMs / 1_000)),
    growth: rounded(wholeMs / quarterMs / 4),
  };
}

/** Tokenizes a megabyte of each sample, and one small audit event, each with a fresh vault. */
export function benchPii(): Record<string, PiiFigures | { microseconds: number }> {
  const key = randomBytes(32);
  const eventsMs = medianMs(() => {
    for (let count = 0; count < EVENTS; count++)
      createTokenizer(key, 'bench', ['a-known-secret']).tokenizeValue(AUDIT_EVENT);
  });
  return {
    ...Object.fromEntries(Object.entries(SAMPLES).map(([name, sample]) => [name, measureSample(sample)])),
    'one audit event': { microseconds: rounded((eventsMs * 1_000) / EVENTS) },
  };
}

if (import.meta.main) console.table(benchPii());
