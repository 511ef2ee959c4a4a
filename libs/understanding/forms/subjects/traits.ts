// What the rules need to know about a subject, worked out from its declaration.
import type { Field, Subject } from '#libs/forms';
import type { Condition } from '#libs/messages';
import type { Shape } from '../grammar/sense.ts';

/** The figure that is meant when none is named: a dataset's first measure, or the count of a list. */
export function usualFigure(subject: Subject): string {
  return subject.kind === 'dataset' ? (Object.keys(subject.measures)[0] ?? '') : 'count';
}

/** The fields that the given rates divide by, as an error rate divides requests by their status. */
export function fieldsSplitBy(subject: Subject, show: string[] = []): string[] {
  return subject.kind === 'dataset' ? show.flatMap((name) => subject.measures[name]?.splits ?? []) : [];
}

/** A log is a list whose things each happened at a time, such as audit entries or deployments. */
export function isLog(subject: Subject): boolean {
  return subject.kind === 'resource' && subject.time !== undefined;
}

/** An inventory is a list of things as they are now, such as DNS records. It has no history. */
export function isInventory(subject: Subject): boolean {
  return subject.kind === 'resource' && subject.time === undefined;
}

/** Whether a subject is a report that can answer "why?", as a first look can. */
export function explainsTrouble(subject: Subject): boolean {
  return subject.kind === 'report' && subject.partsFor !== undefined;
}

/** Whether two subjects are about the same kind of thing, as a bucket's size and its CORS rules are. */
export function sharesKind(subject: Subject, other: Subject | undefined): boolean {
  return subject.keyNames?.some((kind) => other?.keyNames?.includes(kind)) === true;
}

/** Whether the conditions name a thing that belongs to no zone, such as a bucket. Its name says where to look. */
export function namesOwnThing({ scope, key }: Subject, where: Condition[] = []): boolean {
  return !scope && where.some(({ field }) => field === key);
}

/** A Ray ID is known by its shape, and only one subject has them. */
export function hasRayId({ fields }: Subject, where: Condition[] = []): boolean {
  return where.some(({ field }) => takesShape(fields[field], 'ray'));
}

export function isFreeText(field: Field | undefined): boolean {
  return field !== undefined && (field.type ?? 'text') === 'text' && (field.open === true || !field.values);
}

/** Whether a field declares literals of this shape. A file name is a kind of path. */
export function takesShape(field: Field | undefined, shape: Shape): boolean {
  return field?.literals?.includes(shape === 'file' ? 'path' : shape) === true;
}

/** Returns the name of the field that a literal of this shape means when no field is named. */
export function fieldFor({ fields, key }: Subject, shape: Shape): string | undefined {
  const declared = Object.keys(fields).find((name) => takesShape(fields[name], shape));
  const keyField = fields[key ?? ''];
  return declared ?? (shape === 'name' && isFreeText(keyField) && !keyField?.literals ? key : undefined);
}

/** An outcome says how a request ended, as its status does. The other fields say who asked for what. */
export function isOutcome(subject: Subject, field: string): boolean {
  const measures = subject.kind === 'dataset' ? Object.keys(subject.measures) : [];
  return fieldsSplitBy(subject, measures).includes(field) || /status|service/i.test(field);
}

/** A log whose entries are known by an ID holds the single events that a dataset counts. */
export function listsEvents(subject: Subject): boolean {
  return isLog(subject) && takesShape(subject.fields[subject.key ?? ''], 'id');
}
