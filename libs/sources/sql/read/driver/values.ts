/** A whole number where JavaScript holds it exactly, and otherwise the server's digits. */
export function exactNumber(text: string): number | string {
  return /^-?\d+$/.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) : text;
}

/** JSON has no NaN or Infinity. */
export function float(text: string): number | string {
  return Number.isFinite(Number(text)) ? Number(text) : text;
}

/** Respelled only: a `Date` would lose the microseconds and invent a zone. */
export function timestamp(text: string): string {
  return text.replace(/^([\d-]+) /, '$1T').replace(/(:[\d.]+[+-]\d\d)$/, '$1:00');
}
