import { randomBytes } from 'node:crypto';
import { createVault } from '#libs/pii';

const MEGABYTE = 1_000_000;
const ROUNDS = 5;

const address = (index: number): string => `10.${(index >> 16) & 255}.${(index >> 8) & 255}.${index & 255}`;
const hex = (index: number): string => Math.imul(index, 0x9e3779b1).toString(16).replace('-', '').padStart(8, 'a');

interface Sample {
  piece(index: number): string;
  /** What no pass may leave in the text. */
  hidden?: RegExp;
}

const SAMPLES: Record<string, Sample> = {
  prose: {
    piece: (index) =>
      `example.com 최근 ${index % 24}시간 캐시 절감율은? The origin answered slowly, so check the rules for zone ${index}.\n`,
  },
  'log lines': {
    piece: (index) =>
      `2027-01-02T08:45:19.123Z INFO room=A4BX trace=${hex(index).repeat(4)} GET /rooms/${index}/players 200 in 12 ms` +
      (index % 10 === 0 ? ` user${index}@example.com from ${address(index)}\n` : '\n'),
    hidden: /@example|from 10\./,
  },
  'JSON rows': {
    piece: (index) =>
      `{"id":"${hex(index).repeat(4)}","type":"A","name":"host${index}.example.com","content":"${address(index % 200)}","proxied":true,"ttl":300,"modified_on":"2027-01-02T08:45:19Z"},`,
    hidden: /"10\./,
  },
  // Near misses, which make a careless pattern quadratic.
  ...Object.fromEntries(
    [
      'a',
      '1',
      'a@',
      'a.',
      '1.',
      'a:',
      '1 ',
      '+1 ',
      '010-',
      'eyJ',
      'sk-',
      '://a:',
      'token ',
      '토큰은',
      'password:',
      '%25',
      '\\',
    ].map((piece) => [`"${piece}" repeated`, { piece: () => piece }]),
  ),
  // Nothing but findings, each of which needs its own keyed hash.
  'distinct addresses': { piece: (index) => `${address(index)} `, hidden: /10\./ },
  'distinct cards and near misses': { piece: (index) => `${4111_1111_0000_0000 + index} ` },
};

export interface PiiFigures {
  megabytesPerSecond: number;
  /** The time for four times the text, over four times the time: 1 is linear, 4 is quadratic. */
  growth: number;
}

function textOf(sample: Sample, characters: number): string {
  const pieces: string[] = [];
  for (let length = 0; length < characters; length += pieces.at(-1)?.length ?? 0) {
    pieces.push(sample.piece(pieces.length));
  }
  return pieces.join('');
}

function medianMs(text: string, { hidden }: Sample): number {
  const times = Array.from({ length: ROUNDS }, () => {
    const vault = createVault(randomBytes(32), 'bench');
    const started = performance.now();
    const tokenized = vault.tokenize(text);
    const elapsed = performance.now() - started;
    if (hidden?.test(tokenized)) throw new Error(`Tokenizing left ${hidden.source} in the text`);
    return elapsed;
  });
  return times.sort((a, b) => a - b)[ROUNDS >> 1] ?? Number.NaN;
}

/** Tokenizes a megabyte of each sample with a fresh vault. */
export function benchPii(): Record<string, PiiFigures> {
  const figures = Object.entries(SAMPLES).map(([name, sample]) => {
    const text = textOf(sample, MEGABYTE);
    const quarterMs = medianMs(textOf(sample, MEGABYTE / 4), sample);
    const wholeMs = medianMs(text, sample);
    const megabytesPerSecond = Buffer.byteLength(text) / MEGABYTE / (wholeMs / 1000);
    const round = (value: number): number => Number(value.toFixed(1));
    return [name, { megabytesPerSecond: round(megabytesPerSecond), growth: round(wholeMs / quarterMs / 4) }] as const;
  });
  return Object.fromEntries(figures);
}

if (import.meta.main) console.table(benchPii());
