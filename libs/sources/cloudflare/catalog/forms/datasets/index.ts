// The datasets of Cloudflare's analytics that forms can measure. `declaration.ts` says how one is declared.
import { bucketOperations } from './bucket-operations.ts';
import type { CloudflareDataset } from './declaration.ts';
import { dnsQueries } from './dns-queries.ts';
import { firewall } from './firewall.ts';
import { storage } from './storage.ts';
import { traffic } from './traffic.ts';
import { workerRequests } from './worker-requests.ts';

export const datasets: CloudflareDataset[] = [traffic, firewall, dnsQueries, workerRequests, storage, bucketOperations];
