import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Icon } from '../ui/icon.tsx';
import { t } from './text.ts';

const FEEDBACK_MS = 2000;

export function CopyButton({ label, text }: { label: string; text: () => string }): VNode {
  const [outcome, setOutcome] = useState<'viewerCopied' | 'viewerCopyFailed'>();
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(undefined), FEEDBACK_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text()).then(
      () => setOutcome('viewerCopied'),
      () => setOutcome('viewerCopyFailed'),
    );
  return (
    <button type="button" class="button" aria-live="polite" onClick={copy}>
      <Icon name={outcome === 'viewerCopied' ? 'check' : 'copy'} />
      {outcome ? t(outcome) : label}
    </button>
  );
}
