// The worker's first message brings the compiled WebAssembly. Each later one is a question, and gets one answer.

/** @type {Promise<Engine> | undefined} */
let startedEngine;

onmessage = async ({ data }) => {
  if (!startedEngine) {
    startedEngine = Engine.start(createEngine, data.code, (call) => data.shaders[JSON.stringify(call)]);
    return;
  }
  try {
    postMessage({ answer: (await startedEngine).ask(data.question, data.files) });
  } catch (error) {
    postMessage({ crash: `${error}` });
  }
};
