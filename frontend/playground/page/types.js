// What the page holds, and what it exchanges with engine/questions.cpp.

/**
 * @typedef {{words: string[], sources: Record<string, string>}} ToolCall A run of glslang.
 * @typedef {{status: number, output: string, spirv: string}} ToolResult Its SPIR-V is in Base64.
 *
 * @typedef {{ask: "run", words: string[]} | {ask: "picture", words: string[], instructions: number}
 *   | {ask: "view", file: string} | {ask: "lesson", folder: string}
 *   | {ask: "judge", folder: string, file: string}} Question
 * @typedef {{status: number, headline: string, text: string, file: string, line: number}} Refusal
 * @typedef {{refusal: Refusal}} Refused
 * @typedef {{severity: string, kind: string, headline: string, text: string, lines: number[]}} RunFinding
 * @typedef {{name: string, type: string, count: number, values: (string | null)[]}} RunBuffer
 * @typedef {object} RunAnswer
 * @property {string} printed By the kernel.
 * @property {string} summary
 * @property {RunFinding[]} findings
 * @property {RunBuffer[]} buffers
 * @property {string} statistics
 * @property {number} instructions
 */

/**
 * @typedef {object} Part Of a lesson's text.
 * @property {"heading" | "prose" | "code" | "command"} kind
 * @property {string} text
 * @property {string[]} words
 * @property {{file: string, text: string}[]} listings
 * @property {string} [compiled] The file with the PTX of a command's CUDA source.
 * @property {string} [shown] What a command prints and draws in a terminal.
 * @property {{output: string, html: string}} [recorded] Of a run that a page cannot make.
 *
 * @typedef {object} Topic A lesson or an example.
 * @property {string} name
 * @property {string} title In the list of them.
 * @property {string} group
 * @property {string} question
 * @property {Part[]} parts
 * @property {Record<string, string>} files
 * @property {{starter: string, words: string[], terms: string[]} | null} exercise
 *
 * @typedef {{topics: Topic[], shaders: Record<string, ToolResult>}} Catalogue
 */

/**
 * @typedef {object} Setup One run, as the user has it.
 * @property {string} file
 * @property {string} text
 * @property {Record<string, string>} launch By the names of LAUNCH_FIELDS.
 * @property {string} place The viewer's.
 * @property {number} part The command of the topic that it came from; EXERCISE, or NO_PART.
 *
 * @typedef {object} Work All that a link holds.
 * @property {string} topic Its name; empty for a file of the user's own.
 * @property {Record<string, string> | null} folder The files of a lesson that did not come with the page.
 * @property {Setup[]} setups One, or two side by side.
 * @property {number} chosen The one in the editor.
 */
