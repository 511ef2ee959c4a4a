// Tells a program's author about `forms.read`, and about the subjects that bear on the question.
import { describeSubject, FORM_SYNTAX, type Subject } from '#libs/forms';

const READING = `# Forms
await forms.read(form) filters, groups and compares for you. Prefer it to the API, and read all analytics with it.
${FORM_SYNTAX}
A dataset gives {total, groups?, points?}, each with its measures and grouped fields by name (null if unknown), at for a point, and before and change if compared. A list gives {total, items} or {total, groups} with count. Set top to get more groups. For a window of time's {from,to}, write \`\${from} to \${to}\`.`;

/**
 * A dataset is described under its first topic. A list is described only if `describesLists` is set, because recipes
 * cover the usual lists in fewer tokens. Otherwise it is named, and can be asked about.
 */
export function formsSection(subjects: Subject[], topics: string[], describesLists: boolean): string | undefined {
  const relevant = subjects.filter((subject) => subject.topics.some((topic) => topics.includes(topic)));
  if (relevant.length === 0) return undefined;
  const { described = [], named = [] } = Object.groupBy(relevant, ({ kind, topics: [first = ''] }) =>
    describesLists || (kind === 'dataset' && topics.includes(first)) ? 'described' : 'named',
  );
  const others = named.length > 0 ? ` Other subjects: ${named.map(({ name }) => name).join(', ')}.` : '';
  return [
    READING,
    ...described.map((subject) => describeSubject(subject)),
    `return observe(await forms.describe(subject)) lists a subject's fields and every value.${others}`,
  ].join('\n');
}
