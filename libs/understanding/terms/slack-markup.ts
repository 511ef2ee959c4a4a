const LINK = /<((?:[a-z][a-z\d+.-]*:\/\/|mailto:|tel:)[^<>|\s]*)(?:\|([^<>]*))?>/gi;
const REFERENCE = /<([@#!])([^<>|]*)(?:\|([^<>]*))?>/g;
const ENTITIES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&' };

/** Undoes Slack's rewriting of a message, giving what the person typed. Apply it once. */
export function typedText(received: string): string {
  return unwrapMarkup(received)
    .replace(/&(?:lt|gt|amp);/g, (entity) => ENTITIES[entity] ?? entity)
    .trim();
}

/** Turns Slack's links, mentions and channel references into plain text. Leaves ordinary text alone. */
export function unwrapMarkup(text: string): string {
  return text
    .replace(LINK, (_, url: string, label?: string) => (label && isLinkTo(label, url) ? label : url))
    .replace(REFERENCE, (_, sigil: string, id: string, label?: string) =>
      sigil === '!' ? (label ?? `@${id}`) : `${sigil}${label || id}`,
    );
}

/**
 * Whether a link's label is the same address as its URL. A label can lie about where a link goes, so it replaces the
 * URL only when Slack made the link from that label.
 */
function isLinkTo(label: string, url: string): boolean {
  if (/^(?:mailto|tel):/i.test(url)) return url.replace(/^\w+:|-/g, '') === label.replaceAll('-', '');
  return URL.parse(`${url.slice(0, url.indexOf(':'))}://${label}`)?.href === (URL.parse(url)?.href ?? url);
}
