import { hasAny, isAny, type Term } from './phrasing.ts';

export interface TeamParam {
  type: 'string' | 'integer' | 'enum' | 'hours';
  /** The whole of a string must match it, in the case that it was typed in. */
  pattern?: string | undefined;
  values?: string[] | undefined;
}

export type ReadTerms = (text: string) => Term[];
export type ReadValue = (typed: string) => string | number | undefined;

const QUOTED = /^["“'‘`](.+)["”'’`]$/;
const ONE_WORD = /^(?:[가-힣]+|[\p{L}\d_][^\s가-힣]*)$/u;
const LITERALS = 'unknown name limit figure pair zone host ip url path email';

/** Turns a stretch of a message into the parameter's value, when it is one. */
export function valueReader({ type, pattern, values = [] }: TeamParam, read: ReadTerms): ReadValue {
  if (type === 'integer') return (typed) => (/^\d{1,15}$/.test(typed) ? Number(typed) : undefined);
  if (type === 'enum') return (typed) => values.find((value) => squash(value) === squash(typed));
  if (type === 'hours') return (typed) => hoursIn(read(typed));

  const shape = pattern === undefined ? undefined : new RegExp(`^(?:${pattern})$`);
  return (typed) => {
    const quoted = QUOTED.exec(typed)?.[1];
    if (shape?.test(quoted ?? typed) === false) return undefined;
    if (quoted || !ONE_WORD.test(typed)) return quoted;
    // In "room list" the everyday word is no code. In "room GAME" it is, if codes look like that.
    return hasAny(read(typed), LITERALS) || /\d/.test(typed) || (shape && /^[A-Z]+$/.test(typed)) ? typed : undefined;
  };
}

/** The same for any case and spacing. */
export function squash(text: string): string {
  return text.toLowerCase().replace(/[\s_-]/g, '');
}

function hoursIn(terms: Term[]): number | undefined {
  const [window, ...others] = terms.filter((term) => !isAny(term, 'recent stop'));
  return window?.concept === 'hours' && others.length === 0 && Number(window.value) > 0
    ? Number(window.value)
    : undefined;
}
