import { expect, onTestFinished, test } from 'vitest';
import { startDisplay } from '../../scripts/rig/display.ts';
import { Rig } from '../../scripts/rig/rig.ts';
import { html, saveHistory, waitUntilStored } from './support/history.ts';

test.runIf(process.platform === 'linux')(
  'with the screen as source, each tab has history only while it is in view',
  async () => {
    const display = await startDisplay();
    onTestFinished(() => display.close());
    const rig = await Rig.start({
      headless: false,
      display: display.name,
      args: ['--auto-select-desktop-capture-source=Entire screen'],
      routes: { '/first': html('<p>First tab</p>'), '/second': html('<p>Second tab</p>') },
    });
    onTestFinished(() => rig.close());
    const act = (page, word) =>
      page.evaluate(async (text) => {
        console.log(text);
        await fetch(`/first?${text}`);
      }, word);
    await rig.open('/first');
    const first = rig.page;
    const second = await rig.browser.newPage();
    await second.goto(rig.site.url('/second'));
    await first.bringToFront();

    await rig.client.ask({ type: 'START_RECORDING', source: 'screen' });
    await waitUntilStored(rig, 'First tab');
    await act(first, 'first-in-view');
    await act(second, 'second-hidden');
    await second.bringToFront();
    await waitUntilStored(rig, 'Second tab');
    await act(first, 'first-hidden');
    await act(second, 'second-in-view');
    const { lines, steps, files } = await saveHistory(rig);

    expect(lines).toEqual(['first-in-view', 'second-in-view']);
    expect(steps.at(-1)).toBe(`Switch to ${rig.site.url('/second')}`);
    expect(files['logs/network.har']).toMatch(/first-in-view.*second-in-view/s);
    expect(files['logs/network.har']).not.toContain('hidden');
    expect(files['rrweb/session.json']).toContain('Second tab');
    expect(files['rrweb/session-2.json']).toContain('First tab');
  },
);
