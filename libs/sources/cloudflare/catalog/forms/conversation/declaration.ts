// How to declare words that count only after certain questions.
import type { FollowUp } from '#libs/forms';
import type { Form } from '#libs/messages';

export type Parts = Omit<Form, 'of'>;
export type Test = (last: Form) => boolean;

export function after(test: Test, en: string, ko: string, means: Parts): FollowUp {
  return { en, ko, means: (last) => (test(last) ? means : undefined) };
}

/** Tests the last form's subject, and whether it has one of the given fields or measures. */
export function about(subject: string, ...parts: string[]): Test {
  return ({ of, where = [], share = [], by = [], show = [] }) => {
    const own = [...[...where, ...share].map(({ field }) => field), ...by, ...show];
    return of === subject && (parts.length === 0 || own.some((part) => parts.includes(part)));
  };
}

export function hasValue(name: string, value: string): Test {
  return ({ where = [] }) => where.some(({ field, not, values }) => field === name && !not && values.includes(value));
}

export function either(...tests: Test[]): Test {
  return (last) => tests.some((test) => test(last));
}

export const LATEST: Parts = { order: { by: 'time', direction: 'desc' } };
