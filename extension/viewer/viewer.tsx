import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { ArchiveContents } from '../../persistence/archive/contents.ts';
import { Controls } from './controls.tsx';
import { Header, Notes, titleOf } from './header.tsx';
import { Log } from './log.tsx';
import { Player } from './player.ts';
import type { Removal } from './row-line.tsx';
import { type Row, toRows } from './rows.ts';
import { Stage } from './stage.tsx';
import { Timeline } from './timeline.tsx';
import { type MediaUrls, type Span, toViews, type View } from './views.ts';

/** A report that is ready to be shown. */
export interface Showing {
  contents: ArchiveContents;
  rows: Row[];
  player: Player;
}

/** What a review adds to the viewer. */
export interface Editing {
  panel: ComponentChildren;
  cuts: Span[];
  removal: Removal;
  result(): ArchiveContents;
  overlay(view: View): ComponentChildren;
}

interface Props {
  showing: Showing;
  /** The start and the end of the header. */
  lead: ComponentChildren;
  actions?: ComponentChildren;
  editing?: Editing;
}

export function prepare(contents: ArchiveContents, urls: MediaUrls): Showing {
  const rows = toRows(contents);
  return { contents, rows, player: new Player(toViews(contents, urls, rows)) };
}

export function Viewer({ showing, lead, actions, editing }: Props): VNode {
  const { contents, rows, player } = showing;
  const screenRef = useRef<HTMLDivElement>(null);
  const [selected, setSelected] = useState<Row>();
  useEffect(() => {
    const { title } = document;
    document.title = `${titleOf(contents)} · Afterimage`;
    return () => {
      document.title = title;
      player.set({ isPlaying: false });
    };
  }, [contents, player]);

  function select(row: Row | undefined): void {
    setSelected(row);
    if (row) player.reveal(row.timeMs);
  }
  const toggleFullscreen = (): unknown =>
    document.fullscreenElement ? document.exitFullscreen() : screenRef.current?.requestFullscreen();

  return (
    <div class="viewer">
      <Header {...{ contents, lead, actions }} toShare={() => editing?.result() ?? contents} />
      <main class="panes">
        {editing?.panel}
        <div class="screen" ref={screenRef}>
          {!editing && <Notes contents={contents} />}
          <Stage player={player} overlay={editing?.overlay} />
          <div class="transport">
            <Timeline player={player} rows={rows} cuts={editing?.cuts} onSelect={select} />
            <Controls player={player} onFullscreen={toggleFullscreen} />
          </div>
        </div>
        <Log
          {...{ player, rows, selected }}
          pageUrl={contents.meta.page.url}
          removal={editing?.removal}
          onSelect={select}
        />
      </main>
    </div>
  );
}
