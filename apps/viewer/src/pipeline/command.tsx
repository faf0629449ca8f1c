import { useRef, useState } from 'preact/hooks';

export function Command({ command }: { command?: string }) {
  const code = useRef<HTMLElement>(null);
  const [copied, setCopied] = useState<string>();
  // Where the browser refuses, the text is left selected, for the user to copy.
  const copy = () =>
    navigator.clipboard.writeText(command!).then(
      () => setCopied(command),
      () => getSelection()!.selectAllChildren(code.current!),
    );
  return (
    <footer class="command">
      <code ref={code}>{command}</code>
      <button class="plain" disabled={!command} onClick={copy}>
        {command && copied === command ? 'Copied' : 'Copy command'}
      </button>
    </footer>
  );
}
