// The rules, on positions {own, other, stores} seen by the player to move.
"use strict";

const sum = (counts) => counts.reduce((total, count) => total + count, 0);
const isOver = (position) => sum(position.own) === 0 || sum(position.other) === 0;
const pitsText = (position) => `${position.own}/${position.other}`;
const positionText = (position) => `${pitsText(position)}/${position.stores}`;
const isLegal = (position, pit) => !isOver(position) && position.own[pit - 1] > 0;

/** Null unless `text` is a position with `pits` pits a side. */
function parsePosition(text, pits) {
  const parts = text.split("/").map((part) => part.split(",").map((count) => count.trim()));
  if (parts.length > 3 || !parts.flat().every((count) => /^\d+$/.test(count))) return null;
  const [own, other = [], stores = [0, 0]] = parts.map((part) => part.map(Number));
  const fits = own.length === pits && other.length === pits && stores.length === 2;
  return fits && sum([...own, ...other, ...stores]) <= 255 ? { own, other, stores } : null;
}

/** Plays a legal move. `next` is seen by whoever moves next, and is swept if the game is over. */
function play(rules, position, pit) {
  const pits = position.own.length;
  const store = pits;
  const ring = [...position.own, position.stores[0], ...position.other];
  const stride = rules === "beach" ? ring.length - 1 : 1;
  let at = pit - 1;
  do {
    let hand = ring[at];
    for (ring[at] = 0; hand > 0; hand--) {
      at = (at + stride) % ring.length;
      ring[at]++;
    }
  } while (rules === "avalanche" && at !== store && ring[at] > 1);

  let captured = 0;
  const facing = 2 * pits - at;
  const captures = rules === "empty-capture" || (rules === "standard" && ring[facing] > 0);
  if (captures && at < store && ring[at] === 1) {
    captured = 1 + ring[facing];
    ring[store] += captured;
    ring[at] = ring[facing] = 0;
  }

  const [own, other] = [ring.slice(0, pits), ring.slice(pits + 1)];
  const stores = [ring[store], position.stores[1]];
  if (isOver({ own, other })) {
    [own, other].forEach((row, side) => {
      stores[side] += sum(row);
      row.fill(0);
    });
  }
  const again = at === store;
  const next = again ? { own, other, stores } : { own: other, other: own, stores: stores.reverse() };
  return { next, again, captured };
}
