// What an interface can submit, and how a form becomes a question in words.
import type { Language } from '#libs/base';
import { checkForm, sayForm } from '#libs/forms';
import type { Form, Request } from '#libs/messages';
import { catalogs } from '#libs/sources';
import { subjectsOf } from '#libs/sources/kit';

const SUBJECTS = subjectsOf(catalogs);

export type Input = { text: string } | { form: Form } | { code: string };

/** Returns the form, or throws an error that names its fault. */
export function parseForm(given: unknown): Form {
  return checkForm(given, SUBJECTS).form;
}

/** Gives a form its words, so that the audit log, the conversation and the console show it like any question. */
export function inWords(input: Input, language: Language): Request['input'] {
  if (!('form' in input)) return input;
  const { form, subject } = checkForm(input.form, SUBJECTS);
  return { text: sayForm(form, subject, language), form };
}
