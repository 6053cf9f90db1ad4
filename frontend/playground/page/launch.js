// A launch, both as the words of `warpsim run` and as the fields of the page's form.

const SINGLE_FIELDS = ["kernel", "grid", "block", "warp-size", "model", "seed"];
const LAUNCH_FIELDS = [...SINGLE_FIELDS, "arguments", "other"];
/** The page always shows what these ask for. */
const SHOWN_ANYWAY = new Map([["--draw", 1], ["--print", 1], ["--stats", 0]]);

/**
 * Splits at spaces, except inside quotes.
 * @param {string} text
 */
function splitWords(text) {
  const words = text.match(/(?:[^\s'"]|'[^']*'|"[^"]*")+/g) ?? [];
  return words.map((word) => word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"));
}

/** @param {string[]} words Options, without the file. */
function launchOf(words) {
  const launch = Object.fromEntries(LAUNCH_FIELDS.map((name) => [name, ""]));
  const [values, others] = /** @type {string[][]} */ ([[], []]);
  for (let at = 0; at < words.length; ++at) {
    const [word, name] = [words[at], words[at].slice(2)];
    if (SHOWN_ANYWAY.has(word)) at += SHOWN_ANYWAY.get(word) ?? 0;
    else if (word === "--arg") values.push(words[++at]);
    else if (word.startsWith("--") && SINGLE_FIELDS.includes(name)) launch[name] = words[++at] ?? "";
    else others.push(/\s/.test(word) ? `'${word}'` : word);
  }
  return { ...launch, model: launch.model || "stack", arguments: values.join("\n"), other: others.join(" ") };
}

/**
 * The words that follow `warpsim run`.
 * @param {Setup} setup
 */
function wordsOf({ file, launch }) {
  const given = SINGLE_FIELDS.filter((name) => launch[name].trim());
  const values = launch.arguments.split("\n").filter((line) => line.trim());
  return [
    file.startsWith("-") ? `./${file}` : file,
    ...given.flatMap((name) => [`--${name}`, launch[name].trim()]),
    ...values.flatMap((value) => ["--arg", value]),
    ...splitWords(launch.other),
  ];
}

/**
 * A first guess at the arguments of a kernel that comes with no launch.
 * @param {string} ptx
 */
function guessLaunch(ptx) {
  const shown = /^\/\/ \$ warpsim run \S+(.*)$/m.exec(ptx);
  if (shown) return launchOf(splitWords(shown[1]));
  const [, kernel, parameters = ""] = /\.entry\s+([\w$]+)\s*(?:\(([^)]*)\))?/.exec(ptx) ?? [];
  const declared = parameters.matchAll(/\.param\s+\.([a-z]\d+)[^,]*?([\w$]+)\s*(?:,|$)/g);
  const words = [...declared].flatMap(([, type, name]) => [
    "--arg",
    `${name.replace(/.*_param_/, "p")}=${/^[usb]64$/.test(type) ? "u32[1024]:iota" : "32"}`,
  ]);
  return launchOf(kernel && ptx.split(".entry").length > 2 ? ["--kernel", kernel, ...words] : words);
}

/**
 * One of a topic's runs, before the user has changed it.
 * @param {Topic | undefined} topic
 * @param {number} index A Setup.part.
 * @returns {Setup}
 */
function originalSetup(topic, index) {
  const [exercise, command] = [topic?.exercise, topic?.parts[index]];
  const [, named = "kernel.ptx", ...options] =
    index === EXERCISE && exercise ? ["run", exercise.starter, ...exercise.words] : command?.words ?? [];
  const file = command?.compiled ?? named.replace(/.*\//, "");
  return { file, text: topic?.files[file] ?? "", launch: launchOf(options), place: "", part: index };
}

/** @param {string} name */
function launchField(name) {
  return /** @type {HTMLInputElement} */ (part(`launch-${name}`));
}

/** @param {Record<string, string>} launch */
function showLaunch(launch) {
  for (const name of LAUNCH_FIELDS) launchField(name).value = launch[name];
}

function readLaunch() {
  return Object.fromEntries(LAUNCH_FIELDS.map((name) => [name, launchField(name).value]));
}
