import type sharp from 'sharp';

/** Ordinary JPEGs never need sharp, so a thread that sees only those is spared its start-up time and memory. */
export async function loadSharp(): Promise<typeof sharp> {
  return (await import('sharp')).default;
}
