import { satisfies } from 'semver';
import { workspaces } from '../../scripts/workspaces.js';

const FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];

/** Each range that one workspace puts on another, and whether that one's version meets it. */
export function internalRanges(root: string) {
  const manifests = workspaces(root).map(({ manifest }) => manifest);
  const versions = new Map(manifests.map(({ name, version }) => [name, version]));
  return manifests.flatMap((manifest) =>
    FIELDS.flatMap((field) => Object.entries<string>(manifest[field] ?? {}))
      .filter(([name]) => /^(maskline$|@maskline\/)/.test(name))
      .map(([name, range]) => ({ from: manifest.name, name, range, met: satisfies(versions.get(name), range) })),
  );
}
