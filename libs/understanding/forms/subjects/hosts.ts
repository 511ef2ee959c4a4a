// Tells a zone's name from a host in it, by the name alone.
import type { Subject } from '#libs/forms';
import type { Form } from '#libs/messages';
import { fieldFor } from './traits.ts';

/** A name that can be registered: one label before the ending, which may itself have two, as "co.kr" does. */
const REGISTRABLE = /[^.]+\.(?:(?:co|or|ne|go|ac|com|org|net)\.[a-z]{2}|[^.]+)$/;

export function zoneOf(host: string): string | undefined {
  return REGISTRABLE.exec(host)?.[0];
}

export function isZoneName(host: string): boolean {
  return zoneOf(host) === host;
}

export function hasSeveralPlaces({ scope }: Pick<Form, 'scope'>): boolean {
  return Array.isArray(scope) && scope.length > 1;
}

/** The field that host names are values of, when they are excluded or compared and so cannot be just the scope. */
export function hostField(subject: Subject, hosts: string[]): string | undefined {
  const zoneField = subject.scope === 'self' ? subject.key : subject.scope;
  return (
    (hosts.every((host) => isZoneName(host) || host.startsWith('.')) ? zoneField : undefined) ??
    fieldFor(subject, 'host')
  );
}
