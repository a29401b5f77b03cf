import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { t } from './text.ts';

interface Props {
  onFile(file: File): void;
  onRefuse(why: string): void;
}

const holdsFiles = (event: DragEvent): boolean =>
  event.dataTransfer?.types.includes('Files') ?? false;

/** Makes the whole window take a dropped file. */
export function DropZone({ onFile, onRefuse }: Props): VNode {
  const [isOver, setIsOver] = useState(false);
  useLayoutEffect(() => {
    const listening = new AbortController();
    const listen = (
      type: 'dragenter' | 'dragover' | 'dragleave' | 'drop',
      act: (event: DragEvent) => void,
    ): void => {
      const onEvent = (event: DragEvent): void => {
        if (!holdsFiles(event)) return;
        event.preventDefault();
        act(event);
      };
      addEventListener(type, onEvent, { signal: listening.signal });
    };
    // Where the element under the pointer has just changed, its `dragenter` decides the drop.
    listen('dragenter', () => setIsOver(true));
    listen('dragover', () => setIsOver(true));
    listen('dragleave', ({ relatedTarget }) => setIsOver(relatedTarget !== null));
    listen('drop', ({ dataTransfer }) => {
      setIsOver(false);
      const [file, ...others] = dataTransfer?.files ?? [];
      if (!file || others.length > 0) onRefuse(t('reportsOneAtATime'));
      else if (dataTransfer?.items[0]?.webkitGetAsEntry()?.isDirectory)
        onRefuse(t('reportsNotAFolder'));
      else onFile(file);
    });
    return () => listening.abort();
  }, [onFile, onRefuse]);

  return (
    <div class="drop-zone" hidden={!isOver}>
      {t('reportsDropHere')}
    </div>
  );
}
