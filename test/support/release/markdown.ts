export interface CodeBlock {
  /** Of the opening fence, counted from 1. */
  readonly line: number;
  readonly language: string;
  /** Marked as unable to run by itself. */
  readonly fragment: boolean;
  readonly code: string;
}

export function codeBlocks(markdown: string): CodeBlock[] {
  return [...markdown.matchAll(/^( *)```(\w*)(.*)\n([\s\S]*?)^\1```$/gm)].map((match) => {
    const [, indent, language, note, body] = match;
    const line = markdown.slice(0, match.index).split('\n').length;
    const code = body.replace(new RegExp(`^${indent}`, 'gm'), '');
    return { line, language, fragment: note.trim() === 'fragment', code };
  });
}

/** The file that a block's first line names, as in `// pipeline.js` or `# train.py`. */
export const fileNamedBy = ({ code }: CodeBlock) => /^(?:\/\/|#) ([\w-]+\.(?:m?[jt]s|py))(?:[:,].*)?\n/.exec(code)?.[1];

/** A shell block's commands, with continued lines joined. */
export const commandsOf = ({ code }: CodeBlock) => code.replaceAll('\\\n', '').split('\n').filter(Boolean);

const prose = (markdown: string) => markdown.replace(/^ *```[\s\S]*?^ *```$/gm, '');

/** The targets of the links and pictures that stay within the repository. */
export const linksOf = (markdown: string) =>
  [...prose(markdown).matchAll(/\]\((?!\w+:)([^)\s]+)\)/g)].map(([, target]) => target);

/** The headings, as GitHub names them in an address. */
export const anchorsOf = (markdown: string) =>
  [...prose(markdown).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
