// The frame of a signed-in page: navigation, the counts of waiting plans and new bulletins, and the current view.
import {
  ChartColumn,
  Eye,
  Inbox as InboxIcon,
  Lock,
  LogOut,
  MessageSquare,
  ScrollText,
  ShieldCheck,
  type LucideIcon,
} from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { ServerState } from './client/action.ts';
import { call, keepSession } from './client/api.ts';
import { Approvals } from './approvals/approvals.tsx';
import { Ask } from './ask/ask.tsx';
import { forgetConversation } from './ask/conversation.ts';
import { Audit } from './audit/audit.tsx';
import { useResource } from './client/resource.ts';
import { Brand } from './components/marks.tsx';
import { Empty, Loaded } from './components/states.tsx';
import { viewHref, useRoute } from './browser/route.ts';
import { Inbox } from './inbox/inbox.tsx';
import { seenUpTo } from './inbox/seen.ts';
import { Usage } from './usage/usage.tsx';
import { Watches } from './watches/watches.tsx';
import type { ChangeList, Identity, InboxView } from './client/views.ts';
import { say } from './browser/locale.ts';

const PENDING_EVERY_MS = 3_000;
const INBOX_EVERY_MS = 5_000;

const VIEWS: { name: string; title: string; Icon: LucideIcon; roles: Identity['roles'] }[] = [
  { name: 'ask', title: say('Ask', '질문'), Icon: MessageSquare, roles: ['ask'] },
  { name: 'inbox', title: say('Inbox', '알림함'), Icon: InboxIcon, roles: ['ask'] },
  { name: 'watches', title: say('Watches', '감시'), Icon: Eye, roles: ['ask'] },
  { name: 'approvals', title: say('Approvals', '승인'), Icon: ShieldCheck, roles: ['ask', 'approve'] },
  { name: 'audit', title: say('Audit', '감사 로그'), Icon: ScrollText, roles: ['audit'] },
  { name: 'usage', title: say('Usage', '사용량'), Icon: ChartColumn, roles: ['audit'] },
];

function signOut(): void {
  // The server is told first, while the token is still stored. The browser forgets the token even if this call fails.
  call('DELETE', '/session').catch(() => undefined);
  forgetConversation();
  keepSession(null);
}

export function Shell(): VNode {
  return <Loaded resource={useResource<Identity>('/session')}>{(identity) => <Frame identity={identity} />}</Loaded>;
}

function Frame({ identity }: { identity: Identity }): VNode {
  const { view, params } = useRoute();
  const offered = VIEWS.filter(({ roles }) => roles.some((role) => identity.roles.includes(role)));
  const current = VIEWS.find(({ name }) => name === view) ?? offered[0];
  const seesChanges = offered.some(({ name }) => name === 'approvals');
  const pending = useResource<ChangeList>(seesChanges ? '/changes/pending' : undefined, PENDING_EVERY_MS);
  const waiting = pending.data?.changes.length ?? 0;
  const inbox = useResource<InboxView>(identity.roles.includes('ask') ? '/inbox' : undefined, INBOX_EVERY_MS);
  const seen = seenUpTo(identity.id);
  const unseen =
    current?.name === 'inbox' ? 0 : (inbox.data?.threads.filter(({ cursor }) => cursor > seen).length ?? 0);
  const counts: Record<string, number> = { approvals: waiting, inbox: unseen };
  const serverState = { summary: [pending.data?.frozen, pending.error?.status].join(), refresh: pending.reload };

  useEffect(() => {
    document.title = `${waiting > 0 ? `(${waiting}) ` : ''}${current?.title} · opsgate`;
  }, [current, waiting]);

  const pages: Record<string, VNode> = {
    ask: <Ask identity={identity} />,
    inbox: <Inbox identity={identity} latest={inbox} />,
    watches: <Watches />,
    approvals: <Approvals identity={identity} pending={pending} />,
    audit: <Audit params={params} />,
    usage: <Usage params={params} />,
  };

  return (
    <div class="shell">
      <Brand />
      <nav aria-label={say('Views', '화면')}>
        {offered.map(({ name, title, Icon }) => (
          <a key={name} href={viewHref(name)} aria-current={name === current?.name && 'page'}>
            <Icon />
            {title}
            {Boolean(counts[name]) && <span class="count">{counts[name]}</span>}
          </a>
        ))}
      </nav>
      <footer>
        {identity.banner && <p class="banner">{identity.banner}</p>}
        <p class="who">
          <strong>{identity.name}</strong>
          <span class="quiet">{identity.roles.join(' · ')}</span>
        </p>
        <button class="button bare" onClick={signOut} title={say('Sign out', '로그아웃')}>
          <LogOut />
        </button>
      </footer>
      <main key={current?.name}>
        {current && offered.includes(current) ? (
          <ServerState.Provider value={serverState}>{pages[current.name]}</ServerState.Provider>
        ) : (
          <Empty Icon={Lock} title={say('This key cannot open that view', '이 키로는 열 수 없는 화면입니다')}>
            {say(
              `It needs the ${current?.roles.join(' or ')} role. An admin can make a key that has it.`,
              `${current?.roles.join(' 또는 ')} 역할이 필요합니다. 관리자에게 키를 요청하세요.`,
            )}
          </Empty>
        )}
      </main>
    </div>
  );
}
