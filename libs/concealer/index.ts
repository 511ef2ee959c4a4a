export { CONCEALED, openConcealer, PERSON_TOKEN, type Concealer } from './concealer.ts';
export { createPeople, type People } from './people.ts';
export type { PersonKind } from './person-keys.ts';
