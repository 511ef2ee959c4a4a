/** A number that stands alone: not part of a name, a token, an address, a date or a time of day. */
const FIGURE = /(?<![\w.:/-])\d+(?:,\d{3})*(?:\.\d+)?(?![\d_:/]|[.,-]\d|xx|\s?[년월일시]|st\b|nd\b|rd\b|th\b)/gi;
const LIST_NUMBER = /^\s*\d+[.)]\s/gm;

/** The figures in a model's prose that none of the texts it was shown holds, even rounded. */
export function unfoundedFigures(prose: string, shown: string[]): string[] {
  const known = shown.flatMap((text) => text.match(/\d+(?:\.\d+)?/g) ?? []).map(Number);
  const figures = new Set(prose.replace(LIST_NUMBER, '').match(FIGURE));
  return [...figures].filter((figure) => {
    const plain = figure.replaceAll(',', '');
    const decimals = Math.min(plain.split('.')[1]?.length ?? 0, 20);
    return !known.some((number) => Number(number.toFixed(decimals)) === Number(plain));
  });
}
