import jsTokens from 'js-tokens';

type Escape = (value: string) => string;

function escaping(special: RegExp): Escape {
  return (value) =>
    value.replace(special, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

const inString = escaping(/["'\\\n\r]/g);
/** Escapes a value for a template literal. Quotes are not escaped, so that `String.raw` gives the real value too. */
const inTemplate = escaping(/[`\\${]/g);
const inPattern = escaping(/[^\w@]/g);

const ESCAPES: Record<string, Escape> = {
  StringLiteral: inString,
  NoSubstitutionTemplate: inTemplate,
  TemplateHead: inTemplate,
  TemplateMiddle: inTemplate,
  TemplateTail: inTemplate,
  RegularExpressionLiteral: inPattern,
};

/** Rewrites the literals of a program, each with the escaping that suits it. Code and comments are left alone. */
export function rewriteLiterals(code: string, rewrite: (literal: string, escape: Escape) => string): string {
  return Array.from(jsTokens(code), ({ type, value }) => {
    const escape = ESCAPES[type];
    // Split at each escaped backslash, so that its second half is not read as escaping the next character.
    return escape
      ? value
          .split('\\\\')
          .map((part) => rewrite(part, escape))
          .join('\\\\')
      : value;
  }).join('');
}
