// Browses BOOK, which the export writes in place of book.js:
//   {rules, pits, starts: [position], plans: [text],
//    entries: {"own pits/other pits": [best pit, each pit's value or null]}}
// Its values leave the stores out. The address after # holds the whole state of the page.
"use strict";

const PLAYERS = ["First player", "Second player"];
const RULES = {
  "empty-capture":
    "Seeds are sown counter-clockwise. A last seed in an empty pit of your own goes to your " +
    "store with the seeds that face it, even if there are none.",
  standard:
    "Seeds are sown counter-clockwise. A last seed in an empty pit of your own goes to your " +
    "store with the seeds that face it, but only if there are some.",
  "no-capture": "Seeds are sown counter-clockwise, and nothing is captured.",
  avalanche:
    "Seeds are sown counter-clockwise. If the last falls in a pit that was not empty, pick that " +
    "pit up and sow on.",
  beach:
    "Seeds are sown clockwise, and nothing is captured. In endless play the seeds in the pits " +
    "count for nobody.",
};
const PITS = Array.from({ length: BOOK.pits }, (_, index) => index + 1);

// line[0] is the start, and each later node follows a move. Those past `cursor` were taken back.
let line = [];
let cursor = 0;

const byId = (id) => document.getElementById(id);
const signed = (value) => (value > 0 ? `+${value}` : `${value}`.replace("-", "−"));
const seedsText = (count) => `${count} seed${count === 1 ? "" : "s"}`;
const lead = (position) => position.stores[0] - position.stores[1];
const entryOf = (position) => BOOK.entries[pitsText(position)];

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// What the book knows

/** For the player to move; null if unknown. */
function valueOf(position) {
  if (isOver(position)) return lead(position) + sum(position.own) - sum(position.other);
  const entry = entryOf(position);
  return entry ? lead(position) + entry[entry[0]] : null;
}

function moveOf(position, pit) {
  const step = play(BOOK.rules, position, pit);
  const stored = entryOf(position)?.[pit] ?? null;
  const after = valueOf(step.next);
  let value = null;
  if (stored !== null) value = lead(position) + stored;
  else if (after !== null) value = step.again ? after : -after;
  const best = value !== null && value === valueOf(position);
  // Where play can cycle, another move of the same value may make no progress.
  const starred = BOOK.rules === "beach" ? pit === entryOf(position)?.[0] : best;
  return { ...step, pit, value, best: starred, leavesBook: after === null };
}

/** The moves that the page offers: none once the book has ended. */
function movesOf(position) {
  if (!entryOf(position)) return [];
  return PITS.filter((pit) => isLegal(position, pit)).map((pit) => moveOf(position, pit));
}

function nodeAfter(node, pit) {
  const move = moveOf(node.position, pit);
  const inherited = move.value === null || move.again ? move.value : -move.value;
  return {
    position: move.next,
    player: move.again ? node.player : 1 - node.player,
    value: valueOf(move.next) ?? inherited,
    move,
  };
}

// The address

const separator = (index) => (index < 2 ? "" : line[index - 1].move.again ? "-" : " ");

function addressOf(end) {
  const start = positionText(line[0].position);
  const game = line.slice(1, end + 1).map((node, index) => separator(index + 1) + node.move.pit);
  const parts = start === BOOK.starts[0] ? [] : [`position=${start}`];
  if (end > 0) parts.push(`moves=${game.join("").replaceAll(" ", "+")}`);
  return `#${parts.join("&")}`;
}

function readAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  let problem = "";
  let position = parsePosition(asked.get("position") ?? BOOK.starts[0], BOOK.pits);
  let pits = (asked.get("moves") ?? "").split(/[-\s]+/).filter(Boolean);
  if (!position) {
    problem = `The link's position is not one with ${BOOK.pits} pits a side, so this is the start.`;
    position = parsePosition(BOOK.starts[0], BOOK.pits);
    pits = [];
  }
  const nodes = [{ position, player: 0, value: valueOf(position) }];
  for (const pit of pits) {
    if (!/^\d+$/.test(pit) || !isLegal(nodes.at(-1).position, Number(pit))) {
      problem = `Move ${nodes.length} of the link (${pit}) is not legal: the line stops there.`;
      break;
    }
    nodes.push(nodeAfter(nodes.at(-1), Number(pit)));
  }
  const same = (node, index) =>
    index < line.length &&
    node.move?.pit === line[index].move?.pit &&
    positionText(node.position) === positionText(line[index].position);
  if (!nodes.every(same)) line = nodes;
  cursor = nodes.length - 1;
  draw(problem);
}

function goTo(index) {
  if (index < 0 || index >= line.length || index === cursor) return;
  cursor = index;
  location.hash = addressOf(cursor);
  draw();
}

function playPit(pit) {
  const node = line[cursor];
  if (!entryOf(node.position) || !isLegal(node.position, pit)) return;
  if (line[cursor + 1]?.move.pit !== pit) line.splice(cursor + 1, Infinity, nodeAfter(node, pit));
  goTo(cursor + 1);
}

const playBest = () => playPit(entryOf(line[cursor].position)?.[0]);

// Drawing

/** Seeds on a sunflower spiral, which packs any number evenly. */
function hollow(count) {
  const shown = Math.min(count, 30);
  const spread = Math.min(11.5, 36 / Math.sqrt(shown));
  const seeds = Array.from({ length: shown }, (_, index) => {
    const radius = shown === 1 ? 0 : spread * Math.sqrt(index + 0.6);
    const seed = element("i", { className: `seed shade-${index % 3}` });
    seed.style.left = `${50 + radius * Math.cos(index * 2.4)}%`;
    seed.style.top = `${50 + radius * Math.sin(index * 2.4)}%`;
    return seed;
  });
  const heap = element("span", { className: "heap" }, ...seeds);
  return element("span", { className: "hollow" }, heap, element("b", { className: "count" }, count));
}

function valueText(move, node) {
  return move.value === null ? `≤ ${signed(node.value)}` : signed(move.value);
}

function effects(move, node) {
  const loss = move.value === null ? 0 : node.value - move.value;
  return [
    move.best && "best",
    move.value === null && "value not stored",
    loss > 0 && `${loss} worse`,
    move.captured > 0 && `captures ${move.captured}`,
    isOver(move.next) ? "ends the game" : move.again && "move again",
    move.leavesBook && "leaves the book",
  ].filter(Boolean);
}

function drawPit(node, player, pit, move) {
  const count = (player === node.player ? node.position.own : node.position.other)[pit - 1];
  const button = element("button", { type: "button", id: `pit-${player}-${pit}`, disabled: !move });
  const badge = element("span", { className: "value" });
  button.classList.add("pit", `side-${player}`);
  button.style.setProperty("--place", player === 0 ? pit + 1 : BOOK.pits + 2 - pit);
  button.ariaLabel = `${PLAYERS[player]}'s pit ${pit}: ${seedsText(count)}`;
  if (move) {
    badge.append((move.best ? "★ " : "") + valueText(move, node));
    button.classList.toggle("best", move.best);
    button.ariaLabel += `, value ${[valueText(move, node), ...effects(move, node)].join(", ")}`;
    button.onclick = () => playPit(pit);
  }
  button.classList.toggle("played", node.move?.pit === pit && line[cursor - 1].player === player);
  button.append(hollow(count), badge, element("span", { className: "number" }, `pit ${pit}`));
  return button;
}

function drawBoard(node, moves) {
  const focused = document.activeElement.closest(".pit");
  const parts = [0, 1].flatMap((player) => {
    const moving = player === node.player;
    const mark = moving && !isOver(node.position) ? "▸ " : "";
    const store = element("div", { className: `store side-${player}` },
      hollow(node.position.stores[moving ? 0 : 1]),
      element("span", { className: "number" }, mark + PLAYERS[player]));
    const moveAt = (pit) => moving && moves.find((move) => move.pit === pit);
    return [...PITS.map((pit) => drawPit(node, player, pit, moveAt(pit))), store];
  });
  byId("board").replaceChildren(...parts);
  if (focused) document.querySelector(".pit:enabled")?.focus({ preventScroll: true });
}

function verdict(node) {
  if (node.value === null) return "The book has no value for this position.";
  const winner = PLAYERS[node.value > 0 ? node.player : 1 - node.player].toLowerCase();
  const outcome = node.value === 0 ? "it is a draw" : `the ${winner} wins by ${Math.abs(node.value)}`;
  return `${isOver(node.position) ? "On the final count" : "With perfect play"} ${outcome}.`;
}

function drawLine() {
  const parts = line.slice(1).flatMap((node, before) => {
    const index = before + 1;
    const link = element("a", { href: addressOf(index) }, node.move.pit);
    link.classList.toggle("undone", index > cursor);
    link.title = `${PLAYERS[line[before].player]}, pit ${node.move.pit}`;
    if (index === cursor) link.ariaCurrent = "step";
    return [separator(index), link];
  });
  byId("line").replaceChildren(...parts);
}

function drawMoves(node, moves) {
  const rank = (move) => (move.value ?? -999) + (move.best ? 0.5 : 0);
  const rows = [...moves].sort((a, b) => rank(b) - rank(a)).map((move) =>
    element("tr", { className: move.best ? "best" : "", onclick: () => playPit(move.pit) },
      ...[move.pit, valueText(move, node), effects(move, node).join(", ")].map((text) =>
        element("td", {}, text))));
  byId("moves").replaceChildren(...rows);
  byId("choices").hidden = rows.length === 0;
}

function draw(problem = "") {
  const node = line[cursor];
  const moves = movesOf(node.position);
  const over = isOver(node.position);
  const mover = PLAYERS[node.player];
  const again = node.move?.again ? " again" : "";
  const ended = moves.length > 0 ? "" : " End of the book.";
  const texts = {
    problem,
    mover: over ? "The game is over." : `${mover} to move${again}.${ended}`,
    verdict: verdict(node),
    view: `Each value is the ${mover.toLowerCase()}'s final store minus the opponent's, if that ` +
      "pit is played and both then play perfectly. ★\u00a0marks the best.",
    position: positionText(node.position),
    command: `kalah solve --rules ${BOOK.rules} --position ${positionText(node.position)}`,
    copy: "Copy link",
  };
  for (const [id, text] of Object.entries(texts)) byId(id).textContent = text;
  byId("problem").hidden = !problem;
  byId("view").hidden = byId("best").disabled = moves.length === 0;
  byId("ending").hidden = over || moves.length > 0;
  byId("first").disabled = byId("back").disabled = cursor === 0;
  byId("forward").disabled = cursor === line.length - 1;
  byId("link").href = addressOf(cursor);
  byId("starts").value = positionText(line[0].position);
  drawBoard(node, moves);
  drawLine();
  drawMoves(node, moves);
}

// Setting up

const ACTIONS = {
  first: { key: "home", run: () => goTo(0) },
  back: { key: "arrowleft", run: () => goTo(cursor - 1) },
  forward: { key: "arrowright", run: () => goTo(cursor + 1) },
  best: { key: "b", run: playBest },
};

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.tagName === "SELECT") return;
  const action = Object.values(ACTIONS).find(({ key }) => key === event.key.toLowerCase());
  if (action) action.run();
  else if (/^\d$/.test(event.key)) playPit(Number(event.key) || 10);
  else return;
  event.preventDefault();
}

async function copyLink() {
  try {
    await navigator.clipboard.writeText(byId("link").href);
    byId("copy").textContent = "Copied";
  } catch {
    byId("copy").textContent = "Copy it from the address bar";
  }
}

function setUp() {
  const size = Object.keys(BOOK.entries).length.toLocaleString("en");
  const game = `${BOOK.pits} pits a side, ${BOOK.rules} rules`;
  document.title += `: ${game}`;
  byId("subtitle").textContent = `${game}, ${size} positions`;
  byId("rules").textContent = `${RULES[BOOK.rules]} A last seed in your store earns another move.`;
  byId("coverage").textContent = `The book covers ${BOOK.plans.join("; and ")}.`;
  byId("board").style.setProperty("--pits", BOOK.pits);
  byId("start-choice").hidden = BOOK.starts.length < 2;
  byId("starts").append(...BOOK.starts.map((start) => new Option(start)));
  byId("starts").onchange = (event) => (location.hash = `position=${event.target.value}`);
  byId("copy").onclick = copyLink;
  for (const [id, action] of Object.entries(ACTIONS)) byId(id).onclick = action.run;
  addEventListener("keydown", onKey);
  addEventListener("hashchange", readAddress);
  readAddress();
}

setUp();
