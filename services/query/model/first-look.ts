// Decides whether a model's answer starts from a first look, which spares it the turns of finding the symptom.
import type { Report } from '#libs/forms';
import type { Classified, Form } from '#libs/messages';
import { subjectsOf, type Catalog } from '#libs/sources/kit';

/** Returns the program that observes the first look, if the message asks about trouble or follows such a look. */
export function openingProgram(classified: Classified, granted: Catalog[]): string | undefined {
  const { intent, nearestForms = [], history, topics } = classified;
  if (intent !== 'read') return undefined;
  const reports = subjectsOf(granted).filter(
    (subject): subject is Report => subject.kind === 'report' && !!subject.partsFor,
  );
  const reportOf = (form: Form | undefined): Report | undefined => reports.find(({ name }) => name === form?.of);
  // With no site named, "what is wrong with the replica?" is none of the report's business.
  const isMeant = (form: Form): boolean =>
    Array.isArray(form.scope) ||
    (topics.length > 0 && topics.every((topic) => granted.some((source) => ownsBoth(source, form, topic))));
  const form = [...nearestForms, history.at(-1)?.form].find((each) => each && reportOf(each) && isMeant(each));
  return form && `return observe(await forms.read(${JSON.stringify(form)}));`;
}

function ownsBoth({ subjects = [], knowledge }: Catalog, { of }: Form, topic: string): boolean {
  return subjects.some(({ name }) => name === of) && Object.hasOwn(knowledge.sheets, topic);
}
