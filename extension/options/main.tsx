import '../ui/theme.css';
import './options.css';
import { type ComponentChildren, type JSX, render } from 'preact';
import { holdsSettings, loadResolvedSettings } from '../load-settings.ts';
import type { ResolvedSettings } from '../settings.ts';
import { Amount, List, Quality, Switch } from './controls.tsx';
import { SettingsContext } from './field.ts';
import { t } from './text.ts';

interface SectionProps {
  topic: 'Video' | 'History' | 'Privacy' | 'Housekeeping';
  children: ComponentChildren;
}

function Section({ topic, children }: SectionProps): JSX.Element {
  return (
    <section aria-labelledby={topic}>
      <div>
        <h2 id={topic}>{t(`options${topic}`)}</h2>
        <p class="muted">{t(`options${topic}Note`)}</p>
      </div>
      <div class="card">{children}</div>
    </section>
  );
}

function Options({ settings }: { settings: ResolvedSettings }): JSX.Element {
  return (
    <SettingsContext.Provider value={settings}>
      <header>
        <img src="icons/128.png" alt="" width={44} height={44} />
        <div>
          <h1>{t('optionsHeading')}</h1>
          <p class="muted">{t('optionsLead')}</p>
        </div>
        <nav>
          <a class="button" href="welcome.html">
            {t('optionsWelcomeLink')}
          </a>
          <a class="button" href="reports.html">
            {t('optionsReportsLink')}
          </a>
        </nav>
      </header>
      <main>
        {settings.locked.length > 0 && <p class="managed">{t('optionsManaged')}</p>}
        <Section topic="Video">
          <Amount name="windowSeconds" />
          <Quality />
          <Switch name="tabAudio" />
        </Section>
        <Section topic="History">
          <Switch name="keepSteps" />
          <Switch name="keepConsole" />
          <Switch name="keepRequests" />
          <Switch name="keepReplay" />
        </Section>
        <Section topic="Privacy">
          <List name="blockedSites" />
          <List name="redactNames" />
          <List name="maskSelectors" />
        </Section>
        <Section topic="Housekeeping">
          <Amount name="idleMinutes" />
          <Amount name="retentionDays" />
        </Section>
      </main>
    </SettingsContext.Provider>
  );
}

async function show(): Promise<void> {
  render(<Options settings={await loadResolvedSettings()} />, document.body);
}

document.title = t('optionsTitle');
chrome.storage.onChanged.addListener((_, area) => {
  if (holdsSettings(area)) void show();
});
// A field is saved when it loses the focus, which closing the tab would not make it do.
addEventListener('beforeunload', () => document.querySelector<HTMLElement>(':focus')?.blur());
void show();
