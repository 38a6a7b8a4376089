// Measures build/web/ against its targets: see docs/web.md. Exits with 1 if one is missed.
//   node bench/web.mjs [download] [cold] [games] [books] [avalanche] [memory]
/** @import * as Kalah from "../solver/web/kalah.mjs" */
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

const BUILD = new URL("../build/", import.meta.url);
const WEB = new URL("web/", BUILD);
/** @type {typeof Kalah} */
const { createSolver } = await import(`${WEB}kalah.mjs`);
/** @type {typeof import("../solver/web/page/analysis.js")} */
const { Analysis } = await import(`${WEB}page/analysis.js`);

const CAPTURE_RULES = ["empty-capture", "standard"];
const RUNS = 5;
const GAMES = 6;
const BOOK_GAMES = 60;
const AVALANCHE_BOARDS = 100;
/** Of a move's 100 ms, this leaves a part for the proof that a best move keeps the promise. */
const BOOK_SECONDS = 0.08;

/** @type {(pits: number, seeds: number) => string} */
const start = (pits, seeds) => `${Array(pits).fill(seeds)}/${Array(pits).fill(seeds)}`;
/** @type {(numbers: number[], share: number) => number} */
const quantile = (numbers, share) =>
  numbers.toSorted((a, b) => a - b)[Math.ceil(share * numbers.length) - 1];
const cpuSeconds = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;

/** @type {(what: string, figure: number, most: number, unit: string, remark?: string) => void} */
function report(what, figure, most, unit, remark = "") {
  const verdict = figure <= most ? "met" : "MISSED";
  console.log(`${what}: ${figure.toPrecision(3)} ${unit}${remark}; at most ${most}: ${verdict}`);
  if (figure > most) process.exitCode = 1;
}

/** Runs this file afresh for one solve, so that nothing is compiled or allocated yet. @param {object} task */
function inNewProcess(task) {
  const script = [fileURLToPath(import.meta.url), "--solve", JSON.stringify(task)];
  return JSON.parse(execFileSync(process.execPath, script, { encoding: "utf8" }));
}

/** @param {{rules: string, positions: string[], options: Kalah.SolveOptions}} task */
async function solveAlone({ rules, positions, options }) {
  const solver = await createSolver({ rules });
  let seconds = 0;
  for (const position of positions) {
    const result = await solver.solve(position, options);
    if (!result.best_move) throw new Error(`no move in ${position}`);
    seconds += result.seconds;
  }
  console.log(JSON.stringify({ seconds, megabytes: process.resourceUsage().maxRSS / 1024 }));
}

/** The wait for every move's value in each position of a game, as on the page. @type {(rules: string, seed: number) => Promise<number[][]>} */
async function waitsInGame(rules, seed) {
  const solver = await createSolver({
    rules,
    book: readFileSync(new URL(`books/6x4-${rules}.book`, WEB)),
  });
  const waits = [];
  for (let position = start(6, 4); solver.legalMoves(position).length > 0;) {
    const analysis = new Analysis(position, false);
    const stop = new AbortController();
    const [began, cpuBegan] = [performance.now(), cpuSeconds()];
    await analysis.run(solver, stop.signal, () => analysis.valued && stop.abort());
    waits.push([(performance.now() - began) / 1000, cpuSeconds() - cpuBegan]);
    const { pit } = await solver.chooseMove(position, {
      level: seed % 2 ? "easy" : "medium",
      seed,
    });
    position = solver.play(position, pit).position;
  }
  solver.close();
  return waits;
}

/** Each move of a complete book's side, in games against three levels. @type {(rules: string, side: string) => Promise<{seconds: number, proven: boolean}[]>} */
async function movesWithBook(rules, side) {
  const book = readFileSync(new URL(`books/6x4-${rules}-${side}.book`, WEB));
  const solver = await createSolver({ rules, book });
  const moves = [];
  for (let seed = 0; seed < BOOK_GAMES; seed++) {
    const level = /** @type {const} */ (["random", "easy", "medium"])[seed % 3];
    let ours = side === "first";
    for (let position = start(6, 4); solver.legalMoves(position).length > 0;) {
      const began = performance.now();
      const options = ours ? { seconds: BOOK_SECONDS } : { level, mistakes: 0.1 };
      const { pit, proven, holds } = await solver.chooseMove(position, { seed, ...options });
      if (ours && holds === undefined && !proven) throw new Error(`a guess at ${position}`);
      if (ours) moves.push({ seconds: (performance.now() - began) / 1000, proven });
      const step = solver.play(position, pit);
      position = step.position;
      ours = ours === step.extraTurn;
    }
  }
  solver.close();
  return moves;
}

/** @type {Record<string, () => void | Promise<void>>} */
const PARTS = {
  download() {
    const files = readdirSync(WEB, { recursive: true }).map((name) => new URL(`${name}`, WEB));
    const sizes = files
      .filter((file) => statSync(file).isFile())
      .map((file) => gzipSync(readFileSync(file)).length);
    report("download, gzipped", sizes.reduce((a, b) => a + b) / 1e6, 2.5, "MB");
  },

  cold() {
    for (const rules of CAPTURE_RULES) {
      const flags = [
        "--rules",
        rules,
        "--position",
        start(6, 4),
        "--best-only",
        "--threads",
        "1",
        "--no-cache",
        "--format",
        "json",
      ];
      const runs = Array.from({ length: RUNS }, () => [
        inNewProcess({ rules, positions: [start(6, 4)], options: { bestOnly: true } }).seconds,
        JSON.parse(
          execFileSync(fileURLToPath(new URL("solve", BUILD)), flags, { encoding: "utf8" }),
        ).seconds,
      ]);
      const [web, native] = [0, 1].map((side) => Math.min(...runs.map((run) => run[side])));
      const remark = ` (${web.toFixed(3)} s against ${native.toFixed(3)} s)`;
      report(`cold 6x4 value, ${rules}`, web / native, 3, "times native", remark);
    }
  },

  async games() {
    for (const rules of CAPTURE_RULES) {
      /** @type {number[][]} */
      const waits = [];
      for (let seed = 0; seed < GAMES; seed++) waits.push(...(await waitsInGame(rules, seed)));
      const [clock, cpu] = [0, 1].map((kind) => waits.map((wait) => wait[kind]));
      const remark = ` (CPU ${quantile(cpu, 0.95).toFixed(2)} s, longest ${quantile(clock, 1).toFixed(2)} s)`;
      report(
        `all values in 95% of ${waits.length} positions, ${rules}`,
        quantile(clock, 0.95),
        1,
        "s",
        remark,
      );
    }
  },

  async books() {
    for (const rules of CAPTURE_RULES) {
      for (const side of ["first", "second"]) {
        const moves = await movesWithBook(rules, side);
        const what = `of ${moves.length} moves with ${rules}-${side}`;
        const waits = moves.map((move) => move.seconds);
        const remark = ` (longest ${quantile(waits, 1).toFixed(3)} s)`;
        report(`the wait for 99% ${what}`, quantile(waits, 0.99), 0.1, "s", remark);
        const unproven = moves.filter((move) => !move.proven).length / moves.length;
        if (side === "second") report(`not proven best, ${what}`, 100 * unproven, 0.5, "%");
      }
    }
  },

  async avalanche() {
    let state = 1;
    const randomPit = () => (state = (state * 48271) % 2147483647) % 12;
    let unproven = 0;
    for (let board = 0; board < AVALANCHE_BOARDS; board++) {
      const pits = Array(12).fill(0);
      for (let seed = 0; seed < 48; seed++) pits[randomPit()]++;
      const solver = await createSolver({ rules: "avalanche" });
      const position = `${pits.slice(0, 6)}/${pits.slice(6)}`;
      if (!(await solver.solve(position, { bestOnly: true, seconds: 3 })).exact) unproven++;
      solver.close();
    }
    const what = "random avalanche boards of 48 seeds, not proven in 3 s";
    report(what, (100 * unproven) / AVALANCHE_BOARDS, 5, "%");
  },

  memory() {
    const boards = {
      standard: [start(6, 6), start(10, 12), start(8, 4)],
      "no-capture": [start(6, 6)],
      beach: [start(6, 4)],
    };
    for (const [rules, positions] of Object.entries(boards)) {
      const { megabytes } = inNewProcess({ rules, positions, options: { seconds: 30 } });
      report(`peak memory of the process, ${rules}`, megabytes, 400, "MB");
    }
  },
};

const asked = process.argv.slice(2);
if (asked[0] === "--solve") {
  await solveAlone(JSON.parse(asked[1]));
} else if (asked.every((part) => Object.hasOwn(PARTS, part))) {
  for (const part of asked.length > 0 ? asked : Object.keys(PARTS)) await PARTS[part]();
} else {
  console.error(`usage: node bench/web.mjs [${Object.keys(PARTS).join("] [")}]`);
  process.exitCode = 2;
}
