/** Written beside each kernel by `scripts/compile-kernels.js`. */
declare module '*.base64.js' {
  const wasm: string;
  export default wasm;
}
