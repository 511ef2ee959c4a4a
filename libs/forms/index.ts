// Forms answer everyday questions with no model. A source declares its subjects and their parts (subject.ts), and a form
// is any valid combination of them (`Form` in libs/messages). This library checks a form, says it in words and knows the
// periods that it can name. libs/understanding turns words into forms, and libs/sources/kit/forms reads them.
export { checkForm, findFault } from './check.ts';
export { describeSubject, FORM_SYNTAX } from './describe.ts';
export { drillDowns } from './drill-downs.ts';
export * from './periods/index.ts';
export { sayCondition, sayValues } from './say-condition.ts';
export { sayForm } from './say.ts';
export {
  label,
  takesWindow,
  USUAL_WINDOW,
  valueLabel,
  type Dataset,
  type Field,
  type FollowUp,
  type Inventory,
  type InventoryThing,
  type LiteralKind,
  type Measure,
  type Report,
  type Resource,
  type Shorthand,
  type Subject,
  type Unit,
  type Words,
} from './subject.ts';
export { isUsualHost } from './short-hosts.ts';
