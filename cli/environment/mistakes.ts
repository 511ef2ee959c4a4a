// Finds lines of `.env` that would silently give a wrong value, such as a password cut short at its #.
import { OpsError } from '#libs/base';
import { ENV_FILE, isLaunched, parseEnvLines, readEnvFile, type EnvLine } from './env-file.ts';

/** A line of `.env` that would not be read as its author meant. `text` and `fix` never quote the value. */
export interface Mistake {
  line: EnvLine;
  text: string;
  fix: string;
  /**
   * True when the line uses syntax that other programs understand, such as `${HOME}`. Such a line counts as a mistake
   * only if it sets one of opsgate's variables.
   */
  isDialect: boolean;
}

type Assignment = NonNullable<EnvLine['assignment']>;

interface Rule {
  applies: (assignment: Assignment, isSet: (name: string) => boolean) => boolean;
  cause: string;
  fix: string;
  isDialect?: true;
}

const isQuoted = (written: string): boolean => /^(["'`]).*\1$/s.test(written);

/** Only the first rule that applies is reported. */
const RULES: Rule[] = [
  {
    applies: ({ written, tail }) =>
      isQuoted(written) ? !/^\s*(#|$)/.test(tail) : /^["'`]|^[^"']*["']\s*$/.test(written),
    cause: 'has a quote that does not end with its value',
    fix: 'Close the quote, or use the other kind around the value.',
  },
  {
    applies: ({ value }) => /^[“”‘’]|[“”‘’]$/.test(value),
    cause: 'has curly quotes, which become part of its value',
    fix: 'Remove them.',
  },
  {
    applies: ({ head, written, tail }) =>
      !isQuoted(written) &&
      (written === '' ? head.endsWith('=') && /^#\S/.test(tail) : /\S$/.test(written) && tail !== ''),
    cause: 'is cut short at its #, which starts a comment',
    fix: 'Put the value in single quotes, or a space before the comment.',
  },
  {
    // An invisible character after a symbol is allowed, because such characters join the parts of an emoji.
    applies: ({ value }) => /(?<![\p{So}\p{Sk}\p{Mn}\p{Cf}])\p{Cf}/u.test(value),
    cause: 'has an invisible character, which becomes part of its value',
    fix: 'Type the value again.',
  },
  {
    applies: ({ written }) => written.startsWith('"') && written.includes('\\'),
    cause: 'has a backslash in double quotes, where it may stand for itself or begin an escape',
    fix: 'Put the value in single quotes, exactly as it is meant.',
    isDialect: true,
  },
  {
    // A password may hold a $. So a $ without brackets counts only when the name of a set variable follows it.
    applies: ({ written }, isSet) =>
      !written.startsWith("'") &&
      (/\$\{\w.*\}|\$\(.+\)|^~\//s.test(written) || (written.match(/(?<=\$)[a-z]\w*/gi) ?? []).some(isSet)),
    cause: 'refers to a variable, a command or the home folder, and opsgate expands none',
    fix: 'Write the value out. If it is meant as it stands, put it in single quotes.',
    isDialect: true,
  },
];

export function findMistakes(file: string): Mistake[] {
  const lines = parseEnvLines(file);
  const isSet = (name: string): boolean =>
    name in process.env || lines.some(({ assignment }) => assignment?.name === name);

  return lines.flatMap((line): Mistake[] => {
    const { number, text, assignment } = line;
    const place = `${ENV_FILE}:${number}:`;
    if (/^\s*(#|$)/.test(text)) return [];
    if (!assignment || !/^[\w.-]+$/.test(assignment.name)) {
      const fix = /^\s*\w+\s*:\s/.test(text) ? 'Write it as NAME=value, not NAME: value.' : 'Write it as NAME=value.';
      return [{ line, text: `${place} This line sets nothing.`, fix, isDialect: false }];
    }
    const rule = RULES.find(({ applies }) => applies(assignment, isSet));
    if (!rule) return [];
    return [{ line, text: `${describeLine(line)} ${rule.cause}.`, fix: rule.fix, isDialect: rule.isDialect ?? false }];
  });
}

/** Names the line and its variable. An odd-looking name is left out, since it could be part of a pasted secret. */
export function describeLine({ number, assignment }: EnvLine): string {
  return `${ENV_FILE}:${number}: ${/^[A-Z][A-Z\d_]*$/.exec(assignment?.name ?? '')?.[0] ?? 'This variable'}`;
}

export const describeMistake = ({ text, fix }: Mistake): string => `${text} ${fix}`;

/** Other programs may share `.env`, so a mistake stops a command only when it affects a variable that opsgate reads. */
export async function requireValidEnvFile(): Promise<void> {
  if (isLaunched(process.env)) return;
  const { own, others } = await groupMistakes(readEnvFile());
  for (const mistake of others) console.error(describeMistake(mistake));
  if (own.length > 0) throw new OpsError(own.map(describeMistake).join('\n'), { code: 'settings_invalid' });
}

/** `own` are the mistakes that change what opsgate reads. `others` are in other programs' variables. */
export async function groupMistakes(file: string): Promise<{ own: Mistake[]; others: Mistake[] }> {
  const mistakes = findMistakes(file);
  if (mistakes.length === 0) return { own: [], others: [] };
  // This import loads every source's catalog, so it waits until there is a mistake to judge.
  const { isOwnVariable } = await import('./variable-names.ts');
  const lines = parseEnvLines(file);
  const isRead = (name: string): boolean => isOwnVariable(name) && !(name in process.env);

  function isOwn({ line }: Mistake): boolean {
    const names = namesIn(line);
    // A line with no name may be the rest of the value above it.
    const above = lines.find(({ offset, text }) => offset + text.length + 1 === line.offset)?.assignment?.name;
    return (names.length > 0 || !above ? names : [above]).some(isRead);
  }
  const own = mistakes.filter(isOwn);
  return { own, others: mistakes.filter((mistake) => !own.includes(mistake) && !mistake.isDialect) };
}

/** The variables that a line seems meant to set, even if malformed. After an open quote, one line can span several. */
function namesIn({ text }: EnvLine): string[] {
  const plain = text.normalize('NFKC').replaceAll(/\p{Cf}/gu, '');
  return plain.match(/(?<=^\W*(?:(?:export|setx?|env)\W+)?)\w+(?=["']?(?:\s*[=:]|[ \t]+\S))/gim) ?? [];
}
