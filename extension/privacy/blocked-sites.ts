/** `blob:` and `filesystem:` URLs belong to the site that made them, and `view-source:` shows it. */
const WRAPPING_SCHEME = /^(?:blob|filesystem|view-source):/i;

function hostOf(url: string): string {
  try {
    return new URL(url.replace(WRAPPING_SCHEME, '')).hostname.replace(/\.$/, '');
  } catch {
    return '';
  }
}

/** `blockedSites` are lower-case hosts. Each also covers its subdomains. */
export function isBlockedUrl(url: string, blockedSites: string[]): boolean {
  if (blockedSites.length === 0) return false;
  const host = hostOf(url);
  return blockedSites.some((site) => host === site || host.endsWith(`.${site}`));
}
