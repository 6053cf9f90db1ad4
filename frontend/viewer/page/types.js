// The data that frontend/viewer/page.cpp embeds. Masks are hexadecimal, with bit n for lane n. "Lane texts" are one
// text for each lane of a mask, with spaces between, or a single text if they all agree.

/**
 * @typedef {object} PageData
 * @property {number} launchCount In the trace; `launches` may hold fewer.
 * @property {number} findingsLeftOut Distinct ones, of the launches that the page does not hold.
 * @property {boolean} truncated
 * @property {Program[]} programs
 * @property {Launch[]} launches
 * @property {Schedule} schedule
 */

/**
 * What a whole program's streams did, from a trace's `work` and `program_finding` records; see docs/traces.md.
 * @typedef {object} Schedule
 * @property {number} workCount In the trace; `work` may hold fewer.
 * @property {Work[]} work
 * @property {{finding: ReportedFinding, work: number[]}[]} findings
 */

/** @typedef {{number: number, stream: string, name: string, place: string, after: number}} Work */

/**
 * A finding as the JSON report has it.
 * @typedef {object} ReportedFinding
 * @property {string} kind
 * @property {string} severity
 * @property {string} message
 * @property {string} hint
 * @property {string[]} notes
 * @property {{file: string, line: number, label: string}[]} sites
 */

/**
 * A trace's `program` record; see docs/traces.md.
 * @typedef {object} Program
 * @property {{name: string, text?: string}[]} files
 * @property {{name: string, begin: number, end: number}[]} functions
 * @property {CodeLine[]} code
 * @property {CodeBlock[]} blocks
 * @property {Record<string, Layout>} layouts
 */

/** @typedef {{shape: number[], element: number, members: {name: string, offset: number, bytes: number}[]}} Layout */

/**
 * @typedef {object} CodeLine
 * @property {string} text
 * @property {string} [label]
 * @property {number} file
 * @property {number} line
 * @property {boolean} [branch]
 * @property {Record<string, string>} [results] Names, with their types.
 * @property {Record<string, string>} [variables] Of the source, by the result that holds each.
 */

/** @typedef {{begin: number, end: number, successors: number[], reconvergence?: number}} CodeBlock */

/**
 * @typedef {object} Launch
 * @property {number} number
 * @property {string} kernel
 * @property {string} grid
 * @property {string} block
 * @property {number} warpSize
 * @property {string} model
 * @property {boolean} filtered
 * @property {string} outcome
 * @property {number} program
 * @property {number} warpCount In the trace; `warps` may hold fewer.
 * @property {number} findingsLeftOut
 * @property {number} suppressed
 * @property {number} threads In a block.
 * @property {[number, number, number][]} counts By pc: times issued, active lanes, divergent branches.
 * @property {Warp[]} warps
 * @property {BarrierChart[]} blocks
 * @property {Finding[]} findings
 */

/**
 * @typedef {object} Warp
 * @property {string} block
 * @property {number} warp
 * @property {number} issued
 * @property {number} lanes
 * @property {StackEntry[][]} stacks
 * @property {Step[]} steps
 */

/**
 * @typedef {object} StackEntry
 * @property {number} depth
 * @property {number | null} pc Null for the top entry, which stands at the step's pc.
 * @property {number | null} rejoin
 * @property {string} mask
 * @property {number} calls
 * @property {"no" | "reconvergence" | "barrier" | "lanes"} waiting
 * @property {number} barrier
 */

/**
 * @typedef {object} Step
 * @property {number} n Its place among all the warp's steps, embedded or not.
 * @property {number} clock
 * @property {number} pc
 * @property {number} stack Into Warp.stacks: the stack as the instruction began.
 * @property {string} active
 * @property {string} [executed]
 * @property {"fault" | "left"} [state] `left` is no instruction, but where the warp stood when the launch ended.
 * @property {string[]} [values] Lane texts of the executed lanes, by CodeLine.results.
 * @property {{mask: string, values: string[]}[]} [late] Values that arrived after a wait.
 * @property {Access[]} [accesses]
 * @property {Pipeline} [pipeline] The block's after this step, if the warp last saw another.
 */

/**
 * @typedef {object} Pipeline
 * @property {{pc: number, warp: number, tile: string, bytes: number, barrier: string}[]} work What is in flight.
 * @property {{name: string, phase: number, arrivals: number, bytes: number}[]} barriers With what each phase lacks.
 */

/**
 * @typedef {object} Access
 * @property {"read" | "write" | "atomic"} action
 * @property {string} space
 * @property {string} name
 * @property {number} skew The variable's address modulo 128.
 * @property {number} element
 * @property {number} bytes
 * @property {number} part Accesses of one part are one request, which several variables share.
 * @property {string} mask
 * @property {string} offsets Lane texts.
 */

/**
 * @typedef {object} BarrierChart
 * @property {string} block
 * @property {{clock: number, barrier: number, pc: number}[]} releases
 * @property {BarrierRow[]} warps
 * @property {number} skipped How many barriers came before these.
 * @property {number} start The clock after those.
 * @property {boolean} complete
 */

/**
 * @typedef {object} BarrierRow
 * @property {[number, number, number][]} spans Start, arrival, release.
 * @property {string} state
 * @property {number} pc
 * @property {number} barrier
 * @property {{clock: number, mask: string}[]} exits Of some lanes, before the others.
 */

/** @typedef {{text: string, block: string, warp: number, lane: number, pc: number, step: number | null}} Site */
/** @typedef {{severity: string, kind: string, headline: string, notes: string[], help: string, sites: Site[]}} Finding */

/**
 * What the page is showing.
 * @typedef {object} View
 * @property {Launch} launch
 * @property {Program} program
 * @property {Warp} warp
 * @property {number} laneCount The last warp of a block may have fewer than the others.
 * @property {Map<string, string>} colours The class of each mask that is a path of the warp.
 * @property {number} index Into Warp.steps.
 * @property {Step} step
 * @property {Finding | null} finding The one whose site was chosen last.
 * @property {Site | null} site
 */

/**
 * What the panels can ask for.
 * @typedef {object} Controls
 * @property {(index: number) => void} goToStep
 * @property {(wanted: (pc: number) => boolean) => void} goToNextRun
 * @property {(finding: Finding, site: Site) => void} goToSite
 * @property {(warp: Warp) => void} switchWarp
 */
