// A wrapper, `{ ...plain, assemble }`, calls the collator that it closed over, so `with` cannot swap that for another.
// Instead the samples that pass through the wrapper carry the other, and the plain collator hands them over to it.
import type { Collator, Context, Sample } from '@maskline/core';

const STAND_IN = Symbol('stand-in');

interface Redirected extends Context {
  readonly [STAND_IN]?: { readonly plain: Collator; readonly changed: Collator };
}

/** `receiver` is the `this` of one of `plain`'s methods. */
export const isWrapper = (receiver: Collator | undefined, plain: Collator): boolean =>
  receiver !== undefined && (receiver.prepare !== plain.prepare || receiver.assemble !== plain.assemble);

/** The collator that does `plain`'s work for this sample, if `with` has named another. */
export function standInFor(plain: Collator, { context }: Sample): Collator | undefined {
  const standIn = (context as Redirected)[STAND_IN];
  return standIn?.plain === plain ? standIn.changed : undefined;
}

/** A wrapper around `plain`, with some of that collator's options replaced. */
export function wrapperWith(wrapper: Collator, plain: Collator, overrides: Collator['options']): Collator {
  const changed = plain.with(overrides);
  const redirect = (sample: Sample): Sample => {
    // That of a later `with`, around this one, has all of these overrides too.
    if (standInFor(plain, sample)) return sample;
    const context: Redirected = { ...sample.context, [STAND_IN]: { plain, changed } };
    return { ...sample, context };
  };
  return {
    ...changed,
    with(more) {
      return wrapperWith(this ?? wrapper, plain, { ...overrides, ...more });
    },
    prepare: (sample) => wrapper.prepare(redirect(sample)),
    assemble: (samples, allocate) => wrapper.assemble(samples.map(redirect), allocate),
  };
}
