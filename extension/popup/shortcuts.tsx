import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { t } from './text.ts';

const LABELS = { save: 'popupShortcutSave', toggle: 'popupShortcutToggle' } as const;

/** A page cannot link to Chrome's own pages, but it can open one. */
const openShortcutSettings = (): void =>
  void chrome.tabs.create({ url: 'chrome://extensions/shortcuts' });

/** Shows the keys as really bound: Chrome silently leaves out one that collides. */
export function Shortcuts(): JSX.Element {
  const [commands, setCommands] = useState<chrome.commands.Command[]>();
  useEffect(() => void chrome.commands.getAll().then(setCommands), []);

  return (
    <dl class="shortcuts">
      {Object.entries(LABELS).map(([name, label]) => {
        const keys = commands?.find((command) => command.name === name)?.shortcut;
        return (
          <div key={name} class="row">
            <dt class="muted">{t(label)}</dt>
            <dd>
              {keys && <kbd>{keys}</kbd>}
              {commands && !keys && (
                <button type="button" class="link" onClick={openShortcutSettings}>
                  {t('popupSetShortcut')}
                </button>
              )}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
