/** Runs the library, off the page's thread. It takes the compiled module, and then requests. */

/** @type {{memory: WebAssembly.Memory, answer(length: number, seed: bigint): void}} */
let engine;
let request = new Uint8Array();

const page = {
  milliseconds: () => performance.now(),
  // An address comes as a signed number.
  receive: (/** @type {number} */ address) =>
    new Uint8Array(engine.memory.buffer).set(request, address >>> 0),
  send: (/** @type {number} */ address, /** @type {number} */ length) =>
    postMessage(
      new TextDecoder().decode(new Uint8Array(engine.memory.buffer, address >>> 0, length)),
    ),
};

/** @param {MessageEvent<WebAssembly.Module | string>} message */
onmessage = ({ data }) => {
  if (typeof data === "string") {
    request = new TextEncoder().encode(data);
    engine.answer(request.length, crypto.getRandomValues(new BigUint64Array(1))[0]);
  } else {
    engine = /** @type {typeof engine} */ (new WebAssembly.Instance(data, { page }).exports);
  }
};
