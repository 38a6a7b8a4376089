// The module against the reference tables and the native programs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { kalah, native, nativeJson, reference, solverFor, start } from "./support.mjs";

const numbers = (position) => position.split("/").map((part) => part.split(",").map(Number));

test("every reference value, under every rule set", async (t) => {
  const solver = await solverFor(t);
  const rows = reference("values.tsv", "house-values.tsv");
  assert.equal(new Set(rows.map((row) => row.rules)).size, (await kalah.listRules()).length);
  for (const { rules, position, value, move_values } of rows) {
    if (rules !== solver.rules) solver.configure({ rules });
    const result = await solver.solve(position, { line: false });
    const moves = Array(result.pits).fill("x");
    for (const move of result.moves) moves[move.pit - 1] = move.value;
    assert.deepEqual([`${result.value}`, `${moves}`], [value, move_values], `${rules} ${position}`);
  }
});

test("every reference move, and its sowing", async (t) => {
  const solver = await solverFor(t);
  for (const row of reference("moves.tsv", "house-moves.tsv")) {
    solver.configure({ rules: row.rules });
    const step = solver.play(row.position, Number(row.pit));
    assert.deepEqual(
      [step.position, step.extraTurn, step.over],
      [row.result, row.next_mover === "same", row.game_over === "yes"],
    );
    const [own, other, stores] = numbers(row.position);
    const ring = [...own, stores[0], ...other];
    for (const [from, ...places] of step.handfuls) {
      assert.equal(places.length, ring[from]);
      ring[from] = 0;
      for (const place of places) ring[place]++;
    }
    if (step.captured || step.over) continue;
    const [near, far, after] = numbers(row.result);
    assert.deepEqual(
      ring,
      step.extraTurn ? [...near, after[0], ...far] : [...far, after[1], ...near],
    );
  }
});

test("a result is what solve prints", async (t) => {
  const solver = await solverFor(t, { rules: "standard" });
  const cases = [
    [{}, []],
    [{ moves: "2-4 1" }, ["--moves", "2-4 1"]],
    [{ pie: true, pieAfter: "move" }, ["--pie-after", "move", "--pie"]],
    [{ bestOnly: true }, ["--best-only"]],
    [{ atLeast: 7 }, ["--at-least", 7]],
  ];
  // The native solver has other networks, so its guess and its perfect game may differ.
  const timeless = (result) => ({
    ...result,
    estimate: typeof result.estimate,
    line: result.line && result.line.split(" ")[0],
    seconds: 0,
    nodes: 0,
    tablebase_seeds: 0,
  });
  for (const [options, flags] of cases) {
    solver.configure({ rules: "standard" });
    const expected = nativeJson(
      "solve",
      "--rules",
      "standard",
      "--position",
      start(4, 3),
      "--threads",
      1,
      ...flags,
    );
    const result = await solver.solve(start(4, 3), options);
    assert.deepEqual(Object.keys(result), Object.keys(expected));
    assert.deepEqual(timeless(result), timeless(expected));
    if (!result.line || "pie" in options) continue;
    const game = solver.replay(result.position, result.line);
    const [own, other] = numbers(game.position)[2];
    const turns = game.steps.filter((step) => !step.extraTurn).length;
    assert.deepEqual([game.over, turns % 2 ? other - own : own - other], [true, expected.value]);
  }
});

test("6x4 has its published values", async (t) => {
  for (const [rules, value] of Object.entries({ "empty-capture": 10, standard: 8 })) {
    const result = await (await solverFor(t, { rules })).solve(start(6, 4), { bestOnly: true });
    assert.deepEqual([result.value, result.best_move], [value, 3]);
  }
});

test("a seed gives the games of kalah play", async (t) => {
  const solver = await solverFor(t, { rules: "standard" });
  for (const level of ["random", "easy", "medium", "perfect"]) {
    for (const [seed, mistakes] of [
      [1, 0],
      [2n ** 62n, 0],
      [3, 0.4],
    ]) {
      const pits = [];
      for (let step = { position: start(5, 3) }; !step.over;) {
        const { pit } = await solver.chooseMove(step.position, { level, mistakes, seed });
        step = solver.play(step.position, pit);
        pits.push(pit, step.extraTurn ? "-" : " ");
      }
      const flags = [
        "--rules",
        "standard",
        "--pits",
        5,
        "--seeds",
        3,
        "--level",
        level,
        "--mistakes",
        mistakes,
        "--seed",
        seed,
      ];
      const [, game] = native("play", "--human", "none", ...flags).stdout.match(/^Game: (.*)$/m);
      assert.equal(pits.slice(0, -1).join(""), game);
    }
  }
});

test("a review is what kalah review prints", async (t) => {
  const solver = await solverFor(t);
  const costs = ({ moves, value }) => [
    value,
    moves.map((move) => [move.cost, move.changed_result]),
  ];
  const expected = nativeJson("review", "--position", start(4, 3), "--moves", "1 3 4");
  assert.deepEqual(costs(await solver.review(start(4, 3), "1 3 4")), costs(expected));
});
