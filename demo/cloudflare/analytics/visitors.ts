// The clients that make up the simulated traffic. Their addresses and AS numbers are from documentation ranges.
import { cycle, weighted } from '../../synthetic/random.ts';

const NETWORKS = weighted(
  [17, { country: 'KR', colo: 'ICN', asn: '64496' }],
  [11, { country: 'US', colo: 'SJC', asn: '64497' }],
  [7, { country: 'JP', colo: 'NRT', asn: '64498' }],
  [5, { country: 'DE', colo: 'FRA', asn: '64499' }],
  [4, { country: 'SG', colo: 'SIN', asn: '64500' }],
  [3, { country: 'GB', colo: 'LHR', asn: '64501' }],
  [2, { country: 'BR', colo: 'GRU', asn: '64502' }],
  [2, { country: 'IN', colo: 'BOM', asn: '64503' }],
  [1, { country: 'FR', colo: 'CDG', asn: '64504' }],
  [1, { country: 'AU', colo: 'SYD', asn: '64505' }],
  [1, { country: 'CN', colo: 'HKG', asn: '64506' }],
);

const PERSON = { botScore: 92, botCategory: '' };
const CLIENTS = weighted(
  [5, { ...PERSON, browser: 'Chrome', os: 'Windows', device: 'desktop', agent: 'Mozilla/5.0 (Windows) Chrome/140.0' }],
  [3, { ...PERSON, browser: 'MobileSafari', os: 'iOS', device: 'mobile', agent: 'Mozilla/5.0 (iPhone) Safari/605.1' }],
  [
    2,
    {
      ...PERSON,
      browser: 'ChromeMobile',
      os: 'Android',
      device: 'mobile',
      agent: 'Mozilla/5.0 (Android) Chrome/140.0',
    },
  ],
  [2, { ...PERSON, browser: 'Firefox', os: 'Linux', device: 'desktop', agent: 'Mozilla/5.0 (Linux) Firefox/143.0' }],
  [
    1,
    {
      browser: 'GoogleBot',
      os: 'Unknown',
      device: 'desktop',
      agent: 'Mozilla/5.0 (compatible; Googlebot/2.1)',
      botScore: 1,
      botCategory: 'Search Engine Crawler',
    },
  ],
);

const crawler = (name: string, botCategory: string): Software => ({
  browser: 'Unknown',
  os: 'Unknown',
  device: 'desktop',
  agent: `Mozilla/5.0 (compatible; ${name})`,
  botScore: 1,
  botCategory,
});

/** Clients that each take the place of one visitor in this many. */
const RARITY = 19;
const RARE_CLIENTS = [
  crawler('GPTBot/1.2', 'AI Crawler'),
  crawler('ClaudeBot/1.0', 'AI Crawler'),
  crawler('Yeti/1.1', 'Search Engine Crawler'),
  crawler('bingbot/2.0', 'Search Engine Crawler'),
  crawler('AhrefsBot/7.0', 'Search Engine Optimization'),
  { ...PERSON, browser: 'Safari', os: 'MacOSX', device: 'desktop', agent: 'Mozilla/5.0 (Macintosh) Safari/605.1' },
  { ...PERSON, browser: 'MobileSafari', os: 'iOS', device: 'tablet', agent: 'Mozilla/5.0 (iPad) Safari/605.1' },
  { ...PERSON, browser: 'Edge', os: 'Windows', device: 'desktop', agent: 'Mozilla/5.0 (Windows) Edg/140.0' },
  { ...PERSON, browser: 'SamsungInternet', os: 'Android', device: 'mobile', agent: 'Mozilla/5.0 SamsungBrowser/28.0' },
  { ...PERSON, browser: 'ChromeMobileWebview', os: 'Android', device: 'mobile', agent: 'Mozilla/5.0 KAKAOTALK 25.1' },
];

/** Where a request comes from. */
export interface Address {
  ip: string;
  country: string;
  colo: string;
  asn: string;
}

/** The program that sends a request. */
export interface Software {
  browser: string;
  os: string;
  device: string;
  agent: string;
  botScore: number;
  botCategory: string;
}

type Visitor = Address & Software;

export const VISITORS: Visitor[] = Array.from({ length: NETWORKS.length * 4 }, (_, index) => ({
  ...cycle(NETWORKS, index),
  ...(index % RARITY === 1 ? cycle(RARE_CLIENTS, (index - 1) / RARITY) : cycle(CLIENTS, index)),
  ip: index % 4 === 0 ? `2001:db8:c::${(index + 1).toString(16)}` : `198.51.100.${index + 30}`,
}));

function scanner(ip: string, country: string, colo: string, agent: string): Visitor {
  const client = { browser: 'Unknown', os: 'Unknown', device: 'desktop', botScore: 2, botCategory: '' };
  return { ...client, ip, country, colo, agent, asn: '64511' };
}

export const SCANNERS = weighted(
  [9, scanner('203.0.113.45', 'CN', 'HKG', 'python-requests/2.32')],
  [6, scanner('203.0.113.66', 'RU', 'DME', 'curl/8.9.1')],
  [4, { ...scanner('198.51.100.14', 'KR', 'ICN', 'uptime-check/1.4'), botCategory: 'Monitoring & Analytics' }],
  [3, scanner('203.0.113.91', 'US', 'SJC', 'Go-http-client/2.0')],
  [2, scanner('203.0.113.58', 'CN', 'HKG', 'sqlmap/1.8')],
  [1, scanner('2001:db8:bad::1', 'NL', 'AMS', 'masscan/1.3')],
);
