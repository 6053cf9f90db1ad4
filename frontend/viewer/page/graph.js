// The control-flow graph of the function that the warp is in: blocks in program order, forward jumps on the right
// and backward ones on the left.

const GRAPH = { boxWidth: 164, boxHeight: 26, pitch: 42, trackWidth: 9, margin: 6 };

/** @typedef {{from: number, to: number, track: number}} Edge */

/**
 * Gives each edge the innermost track that no edge of its side takes along its rows.
 * @param {Edge[]} edges
 * @returns {number} How many tracks are taken.
 */
function assignTracks(edges) {
  const span = (/** @type {Edge} */ edge) => [Math.min(edge.from, edge.to), Math.max(edge.from, edge.to)];
  /** @type {number[][][]} */
  const tracks = [];
  for (const edge of edges.sort((a, b) => Math.abs(a.to - a.from) - Math.abs(b.to - b.from))) {
    const [low, high] = span(edge);
    const free = tracks.findIndex((taken) => taken.every(([start, end]) => end <= low || high <= start));
    edge.track = free < 0 ? tracks.push([]) - 1 : free;
    tracks[edge.track].push([low, high]);
  }
  return tracks.length;
}

/**
 * @param {Program} program
 * @param {CodeBlock} block
 */
function nameBlock(program, block) {
  const { file } = program.code[block.end - 1];
  const lines = program.code
    .slice(block.begin, block.end)
    .flatMap((code) => (code.line && code.file === file ? [code.line] : []));
  const [first, last] = [lines.reduce((a, b) => Math.min(a, b), Infinity), lines.reduce((a, b) => Math.max(a, b), 0)];
  if (lines.length === 0) return "no line";
  if (file !== program.code[0].file) return `${baseName(program.files[file].name).slice(0, 10)}:${first}`;
  return first === last ? `line ${first}` : `lines ${first}–${last}`;
}

class Graph {
  /** @param {Controls} controls */
  constructor(controls) {
    this.panel = byId("graph");
    this.controls = controls;
    /** @type {Program["functions"][number] | undefined} */
    this.function = undefined;
    /** @type {{block: CodeBlock, node: SVGElement}[]} */
    this.nodes = [];
  }

  /** @param {View} view */
  show({ program, warp, step, colours }) {
    const current = program.functions.find(({ begin, end }) => begin <= step.pc && step.pc < end);
    if (current && current !== this.function) this.build(program, current);
    const paths = standingPaths(warp, step);
    for (const { block, node } of this.nodes) {
      const holds = (/** @type {number} */ pc) => block.begin <= pc && pc < block.end;
      const waiting = paths.find((path) => path.lanes.length > 0 && holds(path.pc));
      const state = holds(step.pc)
        ? `current ${colours.get(step.active)}`
        : waiting
          ? `waiting ${colours.get(waiting.mask)}`
          : "";
      node.setAttribute("class", `node ${state} ${paths[0]?.rejoin === block.begin ? "awaited" : ""}`);
      if (holds(step.pc)) reveal(this.panel, node);
    }
  }

  /**
   * @param {Program} program
   * @param {Program["functions"][number]} shown
   */
  build(program, shown) {
    this.function = shown;
    const blocks = program.blocks.filter(({ begin }) => shown.begin <= begin && begin < shown.end);
    const rows = new Map(blocks.map(({ begin }, row) => [begin, row]));
    const edges = blocks.flatMap((block, from) =>
      block.successors.map((pc) => ({ from, to: rows.get(pc) ?? from, track: 0 })),
    );
    const backTracks = assignTracks(edges.filter(({ from, to }) => to <= from));
    const forwardTracks = assignTracks(edges.filter(({ from, to }) => to > from + 1));
    const left = GRAPH.margin + (backTracks + 1) * GRAPH.trackWidth;
    const joins = new Set(blocks.map((block) => block.reconvergence));
    this.nodes = blocks.map((block, row) => ({
      block,
      node: this.drawNode(program, block, joins.has(block.begin), left, row),
    }));
    const size = {
      width: left + GRAPH.boxWidth + (forwardTracks + 1) * GRAPH.trackWidth + GRAPH.margin,
      height: blocks.length * GRAPH.pitch,
    };
    this.panel.replaceChildren(
      svg("svg", size, [...edges.map((edge) => drawEdge(edge, left)), ...this.nodes.map(({ node }) => node)]),
    );
  }

  /**
   * @param {Program} program
   * @param {CodeBlock} block
   * @param {boolean} isJoin
   * @param {number} x
   * @param {number} row
   */
  drawNode(program, block, isJoin, x, row) {
    const y = GRAPH.margin + row * GRAPH.pitch;
    const node = svg("g", { class: "node" }, [
      svg("rect", { x, y, width: GRAPH.boxWidth, height: GRAPH.boxHeight, rx: 4 }),
      svgText(x + 8, y + 17, `${isJoin ? "◎ " : ""}${nameBlock(program, block)}`),
      svgText(x + GRAPH.boxWidth - 8, y + 17, `pc ${block.begin}`, "end muted"),
    ]);
    if (block.reconvergence !== undefined) {
      node.append(svg("title", {}, [`Lanes that part here rejoin at ${namePlace(program, block.reconvergence)}`]));
    }
    return clickable(node, () => this.controls.goToNextRun((pc) => pc === block.begin));
  }
}

/**
 * @param {Edge} edge
 * @param {number} left
 */
function drawEdge({ from, to, track }, left) {
  const top = (/** @type {number} */ row) => GRAPH.margin + row * GRAPH.pitch;
  if (to === from + 1) {
    const d = `M${left + GRAPH.boxWidth / 2} ${top(from) + GRAPH.boxHeight}V${top(to) - 1}m-4 -6l4 6l4 -6`;
    return svg("path", { class: "edge", d });
  }
  const outwards = to > from ? 1 : -1;
  const x = to > from ? left + GRAPH.boxWidth : left;
  const reach = outwards * (track + 1.5) * GRAPH.trackWidth;
  const arrow = `m${6 * outwards} -4l${-6 * outwards} 4l${6 * outwards} 4`;
  return svg("path", {
    class: "edge",
    d: `M${x} ${top(from) + GRAPH.boxHeight - 7}h${reach}V${top(to) + 7}H${x + outwards}${arrow}`,
  });
}
