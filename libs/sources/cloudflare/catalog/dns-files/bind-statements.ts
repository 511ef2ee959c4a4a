// Splits a zone file into statements. A statement is one line, or several that parentheses join.
import type { Phrase } from '#libs/base';

export interface Word {
  /** The word with its escapes, and without its quotes. */
  text: string;
  isQuoted: boolean;
  /** Whether a comment begins right after the word, with no space between them. */
  touchesComment: boolean;
}

export interface Statement {
  line: number;
  /** A record that begins with a space has the name of the record before it. */
  isIndented: boolean;
  words: Word[];
  /** The comment on the statement's last line. */
  comment?: string | undefined;
  fault?: Phrase | undefined;
}

/** Chat and word processors curl quotes, so curled ones count too. The last choice takes a quote that is not closed. */
const PIECE =
  /;(?<comment>.*)|(?<bracket>[()])|"(?<quoted>(?:[^"\\]|\\.)*)"|“(?<curled>[^“”]*)”|(?<bare>(?:[^\s;()"“\\]|\\.)(?:[^\s;()"\\]|\\.|(?<==)"[^"]*")*)|\S/gs;

const OPEN_QUOTE = {
  en: 'A quote is not closed, or a backslash ends the line.',
  ko: '따옴표가 닫히지 않았거나 줄이 역슬래시로 끝납니다.',
};
const UNPAIRED = { en: 'Its parentheses do not pair up.', ko: '괄호의 짝이 맞지 않습니다.' };

export function readStatements(lines: string[]): Statement[] {
  const statements: Statement[] = [];
  let open: Statement | undefined;
  for (const [index, text] of lines.entries()) {
    const statement: Statement = open ?? { line: index + 1, isIndented: /^\s/.test(text), words: [] };
    if (!open) statements.push(statement);
    // Lists that people keep by hand have `#` comments.
    if (/^\s*#/.test(text)) continue;
    statement.comment = undefined;

    for (const { 0: piece, index: at, groups = {} } of text.matchAll(PIECE)) {
      const { comment, bracket, bare, curled, quoted = curled } = groups;
      const word = quoted ?? bare;
      if (comment !== undefined) {
        statement.comment = comment.trim();
      } else if (word !== undefined) {
        statement.words.push({ text: word, isQuoted: !bare, touchesComment: text[at + piece.length] === ';' });
      } else if (bracket) {
        if ((bracket === '(') === Boolean(open)) statement.fault ??= UNPAIRED;
        open = bracket === '(' ? statement : undefined;
      } else {
        statement.fault ??= OPEN_QUOTE;
        break;
      }
    }
  }
  if (open) open.fault ??= UNPAIRED;
  return statements;
}
