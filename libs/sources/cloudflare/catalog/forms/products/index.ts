// What an account has of Cloudflare's products, beyond zones, DNS and certificates. Each is declared with its words,
// its fields and how to fetch it. The recipes for rules, the audit log and buckets share this code.
import type { ListedResource } from '#libs/sources/kit';
import type { CloudflareApi } from '../../api.ts';
import { accessApps } from './access-apps.ts';
import { alerts } from './alerts.ts';
import { buckets } from './buckets/index.ts';
import { changes } from './changes/index.ts';
import { customHostnames } from './custom-hostnames.ts';
import { deployments } from './deployments/index.ts';
import { emailRoutes } from './email-routes.ts';
import { firewallEvents } from './firewall-events.ts';
import { lists } from './lists.ts';
import { loadBalancers } from './pools/balancers.ts';
import { originCertificates } from './origin-certificates.ts';
import { pages } from './pages.ts';
import { pools } from './pools/index.ts';
import { registrations } from './registrations.ts';
import { rules } from './rules/index.ts';
import { pageRules } from './rules/page-rules.ts';
import { tunnels } from './tunnels.ts';
import { workerRoutes } from './worker-routes.ts';
import { workers } from './workers.ts';

export const products: ListedResource<CloudflareApi, unknown>[] = [
  rules,
  pageRules,
  changes,
  firewallEvents,
  buckets,
  workers,
  workerRoutes,
  deployments,
  pages,
  tunnels,
  pools,
  loadBalancers,
  lists,
  emailRoutes,
  customHostnames,
  originCertificates,
  registrations,
  accessApps,
  alerts,
];
