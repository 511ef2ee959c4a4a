// The notation of the grammar. Its words are regular expressions that ignore case, in which a space is optional. A
// parser returns every reading that begins at a place, so a rule need not care which other rules begin alike.

export interface Reading<Value> {
  value: Value;
  end: number;
}

/** A text, with what has been read in it so far. */
export interface Scan {
  text: string;
  /** By place, and then by the number of the choice that read there. */
  known: Reading<unknown>[][][];
}

export interface Parser<Value> {
  read(scan: Scan, at: number): Reading<Value>[];
  /** The expressions that a reading can begin with. */
  openings: string[];
}

/** The class is spelled out because a wide one, such as `[^\S\n]`, is slow to compile when case is ignored. */
const SPACE = String.raw`[\x20\t\xa0]{0,3}`;
/** Letters may touch digits, as in "last24h", but no word or number is split. */
const UNSPLIT = String.raw`(?!(?<=[a-z])[a-z]|(?<=\d)\d)`;
const NONE: never[] = [];

const sticky = (source: string): RegExp => new RegExp(`${SPACE}(?:${source.replaceAll(' ', SPACE)})${UNSPLIT}`, 'iy');

/** Reads an expression. `build` gets its groups, and returns undefined to refuse them. */
export function pattern<Value>(
  { source }: { source: string },
  build: (...groups: (string | undefined)[]) => Value | undefined,
): Parser<Value> {
  const expression = sticky(source);
  return {
    openings: [source],
    read({ text }, at) {
      expression.lastIndex = at;
      const found = expression.exec(text);
      const value = found ? build(...found.slice(1)) : undefined;
      return value === undefined ? NONE : [{ value, end: expression.lastIndex }];
    },
  };
}

/** Reads any expression of a table as the value beside it. */
export function words<const Value>(table: Record<string, Value>): Parser<Value> {
  return guarded(either(...Object.entries(table).map(([source, value]) => pattern({ source }, () => value))));
}

/** Tests all of a parser's openings in one expression first, which is quicker where it seldom has a reading. */
export function guarded<Value>(parser: Parser<Value>): Parser<Value> {
  const opening = sticky(parser.openings.join('|'));
  return {
    openings: parser.openings,
    read(scan, at) {
      opening.lastIndex = at;
      return opening.test(scan.text) ? parser.read(scan, at) : NONE;
    },
  };
}

let choices = 0;

/** Gives the readings of all the parsers, in their order. */
export function either<Value>(...parsers: Parser<Value>[]): Parser<Value> {
  const id = choices++;
  return {
    openings: [...new Set(parsers.flatMap(({ openings }) => openings))],
    read(scan, at) {
      const known = (scan.known[at] ??= []);
      if (known[id]) return known[id] as Reading<Value>[];
      let readings: Reading<Value>[] = NONE;
      for (const parser of parsers) {
        const more = parser.read(scan, at);
        if (more.length > 0) readings = readings.concat(more);
      }
      known[id] = readings;
      return readings;
    },
  };
}

/**
 * Reads words and parsers in a row: rule`since ${moment}`((start) => …). `build` gets the parsers' values, and returns
 * undefined to refuse them. The words between two parsers are one expression, which matches once, as far as it can.
 */
export function rule<Values extends unknown[]>(
  { raw }: TemplateStringsArray,
  ...parsers: { [Index in keyof Values]: Parser<Values[Index]> }
): <const Value>(build: (...values: Values) => Value | undefined) => Parser<Value> {
  const expressions = raw.map((source) => (source.trim() ? sticky(source.trim()) : undefined));
  const first = raw[0]?.trim() ?? '';
  // Words that may be left out open a rule only where they are there, and its first parser opens it too.
  const mayBeEmpty = new RegExp(`^(?:${first})$`).test('');
  const present = first ? [`(?=\\w|[가-힣])(?:${first})(?<=[\\w가-힣])`] : [];
  const openings = mayBeEmpty ? [...present, ...(parsers[0]?.openings ?? [])] : [first];

  return <Value>(build: (...values: Values) => Value | undefined) => {
    function readFrom(index: number, scan: Scan, start: number, values: unknown[]): Reading<Value>[] {
      const expression = expressions[index];
      if (expression) expression.lastIndex = start;
      if (expression && !expression.test(scan.text)) return NONE;
      const at = expression?.lastIndex ?? start;
      const readings = parsers[index]?.read(scan, at);
      if (readings?.length === 0) return NONE;
      if (readings) return readings.flatMap(({ value, end }) => readFrom(index + 1, scan, end, [...values, value]));
      const value = build(...(values as Values));
      return value === undefined ? NONE : [{ value, end: at }];
    }
    return { openings, read: (scan, at) => readFrom(0, scan, at, NONE) };
  };
}

export const same = <Value>(value: Value): Value => value;
