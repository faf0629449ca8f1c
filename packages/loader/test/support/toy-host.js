export const wrapCollator = (collator, { mark }) => ({
  ...collator,
  options: { wrapped: true },
  assemble: async (samples, allocate) => ({ ...(await collator.assemble(samples, allocate)), mark }),
});
