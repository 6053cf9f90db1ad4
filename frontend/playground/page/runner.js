// Asks questions of an engine in a worker, so that no kernel can freeze the page. A question is stopped by ending the
// worker. The WebAssembly is compiled only once, which makes the next worker quick to start.

/** The engine's exit status for a bug of warpsim's own. */
const BUG_STATUS = 3;

/**
 * @typedef {{code: WebAssembly.Module, shaders: Catalogue["shaders"], script: string}} WorkerKit
 */

class Runner {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {((answer: any) => void) | null} */
  #resolve = null;
  #kit;

  /** @param {WorkerKit} kit */
  constructor(kit) {
    this.#kit = kit;
  }

  /**
   * Stops any earlier question.
   * @param {Question} question
   * @param {Record<string, string | Uint8Array>} files
   * @returns {Promise<any>} The answer, a Refused, or null if it was stopped.
   */
  ask(question, files) {
    this.stop();
    this.#worker ??= this.#startWorker();
    this.#worker.postMessage({ question, files });
    return new Promise((resolve) => (this.#resolve = resolve));
  }

  stop() {
    if (this.#resolve) this.#endWorker(null);
  }

  #startWorker() {
    const { code, shaders, script } = this.#kit;
    const worker = new Worker(script);
    worker.onmessage = ({ data }) => ("crash" in data ? this.#crashed(data.crash) : this.#answer(data.answer));
    worker.onerror = ({ message }) => this.#crashed(message);
    worker.postMessage({ code, shaders });
    return worker;
  }

  /** @param {string} cause */
  #crashed(cause) {
    const headline = "the simulator has stopped; this may be too much for a browser, or warpsim has a bug";
    const text = `error: ${headline}\n${cause}`;
    this.#endWorker({ refusal: { status: BUG_STATUS, headline, text, file: "", line: 0 } });
  }

  /** @param {Refused | null} answer */
  #endWorker(answer) {
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = null;
    this.#answer(answer);
  }

  /** @param {any} answer */
  #answer(answer) {
    this.#resolve?.(answer);
    this.#resolve = null;
  }
}
