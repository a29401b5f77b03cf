import '../ui/theme.css';
import './welcome.css';
import { type JSX, render } from 'preact';
import { translator } from '../i18n.ts';
import { loadSettings } from '../load-settings.ts';
import type strings from './strings.json';

const t = translator<typeof strings>();

/** Chrome leaves a shortcut unbound where it collides with another. */
function Shortcut({ keys }: { keys?: string }): JSX.Element {
  if (keys) return <kbd>{keys}</kbd>;
  const choose = (): unknown => chrome.tabs.create({ url: 'chrome://extensions/shortcuts' });
  return (
    <button type="button" class="button" onClick={choose}>
      {t('welcomeNoShortcut')}
    </button>
  );
}

interface WelcomeProps {
  isPinned: boolean;
  windowSeconds: number;
  commands: chrome.commands.Command[];
}

function Welcome({ isPinned, windowSeconds, commands }: WelcomeProps): JSX.Element {
  const keysOf = (name: string): string | undefined =>
    commands.find((command) => command.name === name)?.shortcut;
  return (
    <main>
      <img src="icons/128.png" alt="" width={72} height={72} />
      <h1>{t('welcomeTitle')}</h1>
      <p class="lead muted">{t('welcomeLead')}</p>
      <ol>
        <li>
          <h2>{t('welcomePin')}</h2>
          <p class="muted">{t('welcomePinText')}</p>
          {isPinned && <span class="done">{t('welcomePinned')}</span>}
        </li>
        <li>
          <h2>{t('welcomeStart')}</h2>
          <p class="muted">{t('welcomeStartText', windowSeconds)}</p>
          <Shortcut keys={keysOf('toggle')} />
        </li>
        <li>
          <h2>{t('welcomeSave')}</h2>
          <p class="muted">{t('welcomeSaveText')}</p>
          <Shortcut keys={keysOf('save')} />
        </li>
      </ol>
      <section>
        <h2>{t('welcomePrivacy')}</h2>
        <ul>
          <li>{t('welcomePrivacyLocal')}</li>
          <li>{t('welcomePrivacyOff')}</li>
          <li>{t('welcomePrivacyRedacted')}</li>
          <li>{t('welcomePrivacyVisible')}</li>
        </ul>
      </section>
      <a class="button primary" href="options.html">
        {t('welcomeSettings')}
      </a>
    </main>
  );
}

async function show(): Promise<void> {
  const [{ isOnToolbar }, { windowSeconds }, commands] = await Promise.all([
    chrome.action.getUserSettings(),
    loadSettings(),
    chrome.commands.getAll(),
  ]);
  render(
    <Welcome isPinned={isOnToolbar} windowSeconds={windowSeconds} commands={commands} />,
    document.body,
  );
}

document.title = t('welcomeTitle');
// Pinning and choosing a shortcut both take the focus away, and give it back when done.
addEventListener('focus', show);
void show();
