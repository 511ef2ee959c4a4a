// The instructions and links for creating the Slack app and the Cloudflare tokens.
import { actionRefusal } from '#libs/changes';
import type { Policy } from '#libs/config';
import {
  changes,
  permissionsFor,
  READ_PERMISSIONS,
  dashboardRow,
  tokenLink,
  type Permission,
} from '../../../libs/sources/cloudflare/operator.ts';
import { createAppLink } from './slack-manifest.ts';

/** What to do in a browser. */
export interface Instructions {
  lines: string[];
  link: string;
}

const OWNERS = {
  read: { owner: 'person', reason: "Make it under your profile: an account's token cannot read Page Rules." },
  write: {
    owner: 'account',
    reason:
      "Make it the account's, so that reads cannot use up its rate limit. That takes a Super Administrator; a token of your own works too.",
  },
} as const;

export function slackInstructions(): Instructions {
  return {
    lines: ['Create the Slack app with this link, which fills in its scopes and events, and install it:'],
    link: createAppLink(),
  };
}

/** The instructions for both tokens. The write token gets permissions only for the changes that the policy allows. */
export function cloudflareInstructions(policy: Policy): Record<'read' | 'write', Instructions> {
  const allowed = changes.actions.flatMap((action) => (actionRefusal(action, policy) ? [] : action.name));
  return {
    read: tokenInstructions('read', READ_PERMISSIONS, ({ subject, optional }) =>
      optional ? `${subject} (optional)` : subject,
    ),
    write: tokenInstructions('write', permissionsFor(allowed), ({ actions }) => actions.join(', ')),
  };
}

/** The actions that `init` offers as one choice. Each is off until the policy names it. */
export const MITIGATIONS = [
  'waf:block',
  'waf:rateLimit',
  'zone:underAttack',
  'zone:developmentMode',
  'zone:setSetting',
  'cache:purgeScoped',
];

/** Says what the write token needs for those of the mitigations that the policy allows, and names the others. */
export function mitigationLines({ actions }: Policy): string[] {
  const { approval: allowed = [], forbidden = [] } = Object.groupBy(
    MITIGATIONS,
    (name) => actions[name] ?? 'forbidden',
  );
  const rows = permissionsFor(allowed).map((each) => `  ${dashboardRow(each)}  (${each.actions.join(', ')})`);
  return [
    ...(rows.length > 0 ? ['For mitigations, the write token needs these permissions:', ...rows] : []),
    ...(forbidden.length > 0 ? [`The policy forbids ${forbidden.join(', ')}, and that was kept.`] : []),
  ];
}

/** The policy as it would be with the mitigations allowed. */
export function withMitigations(policy: Policy): Policy {
  const allowed = Object.fromEntries(MITIGATIONS.map((name) => [name, 'approval' as const]));
  return { ...policy, actions: { ...allowed, ...policy.actions } };
}

function tokenInstructions<Each extends Permission>(
  kind: keyof typeof OWNERS,
  permissions: Each[],
  describePurpose: (permission: Each) => string,
): Instructions {
  const width = Math.max(...permissions.map((permission) => dashboardRow(permission).length));
  const rows = permissions.map(
    (each) => `${each.key ? ' ' : '+'} ${dashboardRow(each).padEnd(width)}  ${describePurpose(each)}`,
  );
  const { owner, reason } = OWNERS[kind];
  return {
    lines: [
      `Create Cloudflare's ${kind} token with these permissions:`,
      ...rows,
      reason,
      'This link fills in all but those marked +, which you add:',
    ],
    link: tokenLink(`opsgate ${kind}`, permissions, owner),
  };
}
