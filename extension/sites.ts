const WEB_SCHEME = /^(https?|\*):\/\//i;
/** `*.`, a leading dot, and the `[*.]` of Chrome's own policies. */
const ANY_SUBDOMAIN = /^(\[\*\.\]|\*?\.)/;
const HOST_NAME = /^[\w-]+(\.[\w-]+)*$|^\[[\da-f:]+\]$/;
const IPV4_ADDRESS = /^[\d.]+$/;

/** Spaces separate only what looks like sites, so that "my bank" is refused rather than misread. */
export function splitSites(text: string): string[] {
  return text.split(/[,;\r\n]/).flatMap((entry) => {
    const words = entry.trim().split(/\s+/);
    return words.every((word) => word.includes('.')) ? words : entry;
  });
}

/** The host name that someone means by `Bank.com`, `https://www.bank.com/login` or `*.bank.com`. */
export function hostOfSite(site: string): string | undefined {
  const address = site.replace(WEB_SCHEME, '').replace(ANY_SUBDOMAIN, '');
  const hasOtherScheme = /^[\w-]+:\//.test(address);
  if (hasOtherScheme || !URL.canParse(`http://${address}`)) return undefined;

  const host = new URL(`http://${address}`).hostname.replace(/\.$/, '');
  // The URL parser reads a stray "2" as 0.0.0.2.
  if (!HOST_NAME.test(host) || (IPV4_ADDRESS.test(host) && !address.includes(host))) {
    return undefined;
  }
  // Whoever pastes www.bank.com means secure.bank.com too.
  return host.replace(/^www\.(?=.+\.)/, '');
}
