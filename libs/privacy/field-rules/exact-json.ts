/** A number with more digits than JavaScript holds stays a string. */
export function parseExactJson(text: string): unknown {
  return JSON.parse(text, (_, value: unknown, context?: { source?: string }) => {
    const source = context?.source ?? '';
    if (typeof value !== 'number' || digitsOf(source) === digitsOf(String(value))) return value;
    return source;
  });
}

const digitsOf = (number: string): string => number.replace(/e.*|\D/gi, '').replace(/^0+|(?<!0)0+$/g, '');
