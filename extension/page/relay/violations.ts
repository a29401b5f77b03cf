import { MAX_URL_LENGTH } from '../../page-protocol.ts';
import type { Intake } from './intake.ts';

function urlOf(element: Element): string {
  const { currentSrc, src, href, data } = element as unknown as Record<string, unknown>;
  const url = [currentSrc, src, href, data].find((value) => value && typeof value === 'string');
  return String(url ?? element.getAttribute('href') ?? '').slice(0, MAX_URL_LENGTH);
}

/** Resources that failed to load, and what the page's Content Security Policy refused. */
export function observeViolations(intake: Intake, signal: AbortSignal): void {
  const options = { capture: true, signal };
  addEventListener(
    'error',
    ({ isTrusted, target }) => {
      if (!isTrusted || !(target instanceof Element)) return;
      const text = `Failed to load <${target.localName}> ${urlOf(target)}`;
      intake.offer('violations', JSON.stringify({ source: 'resource', text }));
    },
    options,
  );
  addEventListener(
    'securitypolicyviolation',
    (event) => {
      if (!event.isTrusted) return;
      // Not its `sample`, which can be what someone typed.
      const { disposition, blockedURI, effectiveDirective, sourceFile } = event;
      const verb = disposition === 'enforce' ? 'blocked' : 'would block';
      const blocked = blockedURI.slice(0, MAX_URL_LENGTH);
      const text = `Content Security Policy ${verb} ${blocked} (${effectiveDirective})`;
      const position = `    at ${sourceFile}:${event.lineNumber}:${event.columnNumber}`;
      const stack = sourceFile ? position : undefined;
      intake.offer('violations', JSON.stringify({ source: 'csp', text, stack }));
    },
    options,
  );
}
