// Files that the user opens or drops: PTX, a trace, a buffer's data, or all those of a lesson.

const MOST_FILE_BYTES = 64 << 20;
const MOST_TEXT_BYTES = 4 << 20;

/**
 * @param {File} file
 * @param {number} most
 */
async function bytesOf(file, most) {
  if (file.size > most) throw new Error(`${file.name} is too large: the playground reads ${most >> 20} MiB at most.`);
  return new Uint8Array(await file.arrayBuffer());
}

/** @param {File} file */
async function textOf(file) {
  const bytes = await bytesOf(file, MOST_TEXT_BYTES);
  if (bytes.includes(0)) throw new Error(`${file.name} is not text.`);
  return new TextDecoder().decode(bytes);
}

/**
 * A file that is refused gives a message, and changes nothing.
 * @param {Playground} playground
 * @param {File[]} files
 */
async function openFiles(playground, files) {
  try {
    if (files.some(({ name }) => name === "lesson.md")) {
      const texts = await Promise.all(files.map(async (file) => [file.name, await textOf(file)]));
      return await playground.openLesson(Object.fromEntries(texts));
    }
    for (const file of files) {
      if (isPtx(file.name)) playground.openKernel(file.name, await textOf(file));
      else if (/\.(npy|csv|bin)$/i.test(file.name)) playground.addData(file.name, await bytesOf(file, MOST_FILE_BYTES));
      else if (/\.(cu|comp|glsl|hlsl|compute|spv)$/i.test(file.name))
        throw new Error(`The playground has no compiler for ${file.name}. It opens PTX and traces.`);
      else await playground.openTrace(file.name, await bytesOf(file, MOST_FILE_BYTES));
    }
  } catch (error) {
    tell(error instanceof Error ? error.message : `${error}`);
  }
}

/** @param {Playground} playground */
function connectFiles(playground) {
  const chooser = /** @type {HTMLInputElement} */ (part("files"));
  part("open").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    openFiles(playground, [...(chooser.files ?? [])]);
    chooser.value = "";
  });
  /** @param {DragEvent} event */
  const take = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") openFiles(playground, [...event.dataTransfer.files]);
  };
  /**
   * Before CodeMirror, which would paste the file.
   * @param {Window} target
   */
  const listenOn = (target) => {
    target.addEventListener("dragover", take, true);
    target.addEventListener("drop", take, true);
  };
  listenOn(window);
  // A drop on the viewer goes to its frame, and would make the browser leave the page.
  /** @param {Event} event */
  const listenInFrame = ({ target }) => {
    if (target instanceof HTMLIFrameElement && target.contentWindow) listenOn(target.contentWindow);
  };
  document.addEventListener("load", listenInFrame, true);
}
