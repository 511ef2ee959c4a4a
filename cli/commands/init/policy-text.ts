import { isMap, isNode, isSeq, parseDocument, visit, type Document, type Node } from 'yaml';
import type { Config } from '#libs/config';
import type { Choices } from './answers.ts';

export const SCHEMA_FILE = 'opsgate.schema.json';
const MODELINE = '# yaml-language-server: $schema=';

/**
 * Adds the choices to the policy file's text, keeping its comments and other keys. `policy` is the same text, parsed.
 */
export function withChoices(file: string, policy: Config, { slack = {}, actions = [], ...settings }: Choices): string {
  const document = parseDocument(file || 'version: 1\n', { merge: true });
  const untouched = document.toString();

  for (const key of ['timezone', 'defaultZone'] as const) {
    const value = settings[key];
    if (value !== undefined && value !== policy[key]) document.set(key, value);
  }
  for (const key of ['channels', 'users', 'approvers'] as const) {
    const present = policy.slack[key];
    const added = [...new Set(slack[key])].filter((id) => !present.includes(id));
    if (added.length > 0) extend(document, key, present, added);
  }
  if (settings.alertsChannel !== undefined && settings.alertsChannel !== policy.alerts.channel) {
    if (!isMap(document.get('alerts'))) replace(document, ['alerts'], document.createNode({}));
    document.setIn(['alerts', 'channel'], settings.alertsChannel);
  }
  for (const name of actions.filter((each) => !(each in policy.actions))) {
    if (!isMap(document.get('actions'))) replace(document, ['actions'], document.createNode(policy.actions));
    document.setIn(['actions', name], 'approval');
  }

  const isSame = file !== '' && document.toString() === untouched;
  const text = isSame ? file : document.toString({ lineWidth: 0, flowCollectionPadding: /[[{] \S/.test(file) });
  return text.includes(MODELINE) ? text : `${MODELINE}./${SCHEMA_FILE}\n${text}`;
}

function extend(document: Document, key: string, present: string[], added: string[]): void {
  const listed = (): Node => document.createNode(present, { flow: true });
  if (!isMap(document.get('slack'))) replace(document, ['slack'], document.createNode({}));
  if (!isSeq(document.getIn(['slack', key]))) replace(document, ['slack', key], listed());

  // Each YAML alias of this list becomes a copy of the old list, so that a new asker cannot become an approver too.
  const list = document.getIn(['slack', key]);
  visit(document, {
    Alias: (_, alias) => (alias.resolve(document) === list ? withComments(listed(), alias) : undefined),
  });
  for (const id of added) document.addIn(['slack', key], id);
}

function replace(document: Document, path: string[], node: Node): void {
  const old = document.getIn(path, true);
  document.setIn(path, isNode(old) ? withComments(node, old) : node);
}

function withComments(node: Node, { comment, commentBefore }: Node): Node {
  const all = [commentBefore, comment].filter(Boolean).join('\n');
  return Object.assign(node, all && { [isMap(node) ? 'commentBefore' : 'comment']: all });
}
