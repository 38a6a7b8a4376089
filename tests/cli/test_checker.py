"""kalah-check confirms true certificates, and never a false claim."""

import math
import random
import re
import subprocess
import unittest
from functools import cache
from itertools import accumulate, product

from naive_certificate import RULE_SETS, Game, Part, Parts, Writer, legal, parse, seal, total
from support import BUILD, DATA, LONG_TESTS, ROOT, TIMEOUT, ProgramTest, reference

ROUNDS = 10 if LONG_TESTS else 1
START = "3,3,3/3,3,3/0,0"
game = cache(Game)


def random_position(rng, pits, seeds):
    places = [rng.randrange(2 * pits) for _ in range(seeds)]
    rows = (",".join(str(places.count(at + pit)) for pit in range(pits)) for at in (0, pits))
    return f"{'/'.join(rows)}/{rng.randrange(4)},{rng.randrange(4)}"


def table_size(row):
    board, _ = parse(row["position"])
    return math.comb(total(board) + 2 * len(board[0]), total(board))


def references():
    """The position and claims of each rule set's smallest reference rows."""
    rows = reference("values.tsv") + reference("house-values.tsv")
    for rules in RULE_SETS:
        own = sorted((row for row in rows if row["rules"] == rules), key=table_size)
        for row in own[:ROUNDS]:
            values = enumerate([row["value"], *row["move_values"].split(",")])
            yield rules, row["position"], [(k, int(v), int(v)) for k, v in values if v != "x"]


def bare(rules, position, claims, endgames=255, solitaire=0, proof=b"", steps=0):
    """A certificate whose proof, unless one is given, is all left to the checker's tables."""
    text = f"kalah certificate 1\nrules {rules}\nposition {position}\n"
    text += f"endgames {endgames}\nsolitaire {solitaire}\n"
    text += "".join(f"move {k} {a} {b}\n" if k else f"value {a} {b}\n" for k, a, b in claims)
    return seal(f"{text}proof\n".encode() + proof, steps)


def bare_pie(rules, position, pie, claims):
    text = f"kalah certificate 2\nrules {rules}\nposition {position}\nendgames 0\nsolitaire 0\n"
    return f"{text}room 0\npie {pie}\n{claims}\nproof\ntop\nsteps 0 0\n".encode()


class CheckerTest(ProgramTest):
    program = "kalah-check"

    def check(self, data, *args, status=None, threads=1):
        done = subprocess.run(
            [BUILD / self.program, *(args or ["-"])],
            input=data,
            capture_output=True,
            timeout=TIMEOUT,
            env=self.env | {"OMP_NUM_THREADS": str(threads), "OMP_WAIT_POLICY": "passive"},
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode("ascii")
        self.assertIn(done.returncode, (0, 1) if status is None else (status,), (data, done.stderr))
        if done.returncode == 1:
            self.assertEqual(done.stdout, "")
            self.assertIn(f"{self.program}: not confirmed: ", done.stderr)
        return done

    def confirmed(self, data, **options):
        out = self.check(data, status=0, **options).stdout
        return re.findall(r"^verified (\S+) (\S+) (\S+) (\S+)$", out, re.M)

    def fault(self, data, cause, *args):
        self.assertIn(cause, self.check(data, *args, status=1).stderr)

    def sound(self, data):
        """Whatever is confirmed is true. Returns whether anything was."""
        done = self.check(data, "--memory", "24M", "-")
        for line in re.findall(r"^verified (.*)$", done.stdout, re.M):
            rules, position, lower, upper = line.split()
            board, lead = parse(position)
            self.assertTrue(
                int(lower) <= lead + game(rules).gain(board) <= int(upper), (line, data)
            )
        return done.returncode == 0


class TrueClaims(CheckerTest):
    def test_the_naive_solver_agrees_with_the_reference(self):
        for rules, position, claims in references():
            self.assertEqual(Game(rules).claims(position), claims, (rules, position))

    def test_the_endgames_agree_with_the_reference(self):
        for rules, position, claims in references():
            lines = self.confirmed(bare(rules, position, claims), threads=2)
            self.assertEqual(len(lines), len(claims))

    def test_a_move_is_reported_as_its_result(self):
        for row in reference("moves.tsv") + reference("house-moves.tsv"):
            if row["rules"] in RULE_SETS:
                claims = [(0, -255, 255), (row["pit"], -200, 201)]
                bounds = ("-200", "201") if row["next_mover"] == "same" else ("-201", "200")
                lines = self.confirmed(bare(row["rules"], row["position"], claims, endgames=0))
                self.assertEqual(lines[1], (row["rules"], row["result"], *bounds))

    def test_every_rule_set_and_size(self):
        rng = random.Random(1)
        most_seeds = [0, 40, 20, 13, 10, 8, 7, 7, 6, 6, 6]
        for turn, rules in enumerate(RULE_SETS * ROUNDS):
            pits = 1 + turn % 10
            position = random_position(rng, pits, most_seeds[pits])
            solitaire = rng.randrange(8) if game(rules).has_solitaire else 0
            proof = Writer(Game(rules), position, None, rng.randrange(5), solitaire)
            lines = self.confirmed(proof.file())
            self.assertEqual(lines[0], (rules, position, *map(str, proof.claims[0][1:])))
            self.assertEqual(len(lines), len(proof.claims))

    def test_the_endgames_with_laps_and_relays(self):
        rng = random.Random(5)
        for rules, (pits, seeds) in product(RULE_SETS * ROUNDS, [(1, 30), (2, 16)]):
            position = random_position(rng, pits, seeds)
            self.confirmed(bare(rules, position, game(rules).claims(position)))

    def test_endgames_of_several_tiles(self):
        for rules in RULE_SETS[::11]:
            position = "0,0,0,0,0,0,1,0,2,1/1,0,0,0,0,0,0,1,0,2/0,0"
            self.confirmed(bare(rules, position, game(rules).claims(position)), threads=2)

    def test_solitaire_leaves(self):
        for rules in (rules for rules in RULE_SETS if game(rules).has_solitaire):
            for position in ("2,2,2/2,2,2/0,0", "0,9/8,1/0,0"):
                proofs = [Writer(game(rules), position, solitaire=s) for s in (0, 4, 255)]
                self.assertNotEqual(proofs[2].bits, proofs[0].bits)
                for proof in proofs:
                    self.confirmed(proof.file())

    def test_gains_that_do_not_fit_a_byte(self):
        for rules, position in product(
            ["standard", "avalanche+play-on"], ["1/254/0,0", "250/5/0,0"]
        ):
            for endgames in (0, 127, 128, 255):
                self.confirmed(Writer(game(rules), position, endgames=endgames).file())

    def test_the_version_1_fixture(self):
        path = DATA / "formats" / "standard-3x3.v1.certificate"
        out = self.check(b"", path, status=0).stdout
        if self.program == "kalah-check":
            self.assertIn("the value is exactly 2\n", out)
        self.assertIn(f"verified standard {START} 2 2\n", out)
        self.assertEqual(game("standard").claims(START)[0], (0, 2, 2))


class FalseClaims(CheckerTest):
    def cases(self, count):
        rng = random.Random(2)
        for rules in rng.choices(RULE_SETS, k=count * ROUNDS) + ["no-capture"] * 4:
            position = random_position(rng, 3, 11)
            solitaire = rng.randrange(8) if game(rules).has_solitaire else 0
            yield rng, Writer(game(rules), position, None, rng.randrange(5), solitaire)

    def test_a_claim_moved_by_one(self):
        for rng, true in self.cases(25):
            for lower, upper in ((1, 9), (-9, -1)):
                claims = list(true.claims)
                at = rng.randrange(len(claims))
                pit, value, _ = claims[at]
                claims[at] = pit, value + lower, value + upper
                tried = Writer(true.game, true.position, claims, true.endgames, true.solitaire)
                self.fault(tried.file(), "lower bound" if lower > 0 else "upper bound")
                tried.bits, tried.steps = true.bits, true.steps
                self.check(tried.file(), status=1)

    def test_a_changed_move(self):
        class Blunderer(Writer):
            blunders = 0

            def pick(self, board, target):
                bad = [pit for pit in legal(board) if self.game.worth(board, pit) < target]
                if bad and not self.blunders and self.steps > 5:
                    self.blunders = 1
                    return bad[0]
                return super().pick(board, target)

        proofs = [Blunderer(true.game, true.position) for _, true in self.cases(30)]
        self.assertGreater(sum(proof.blunders for proof in proofs), 20)
        for proof in proofs:
            self.check(proof.file(), status=proof.blunders)

    def test_a_dropped_branch(self):
        class Forgetful(Writer):
            def replies(self, board):
                return [min(legal(board), key=lambda pit: self.game.worth(board, pit))]

        for rules in RULE_SETS[::8]:
            _, value, _ = game(rules).claims("2,2,2/2,2,2/0,0")[0]
            proof = Forgetful(game(rules), "2,2,2/2,2,2/0,0", [(0, value + 1, value + 1)])
            self.check(proof.file(), status=1)

    def test_rows_whose_numbers_share_their_low_byte(self):
        def number(row):
            return sum(math.comb(n + pit, pit + 1) for pit, n in enumerate(accumulate(row)))

        class Confused(Writer):
            def key(self, board):
                return tuple(number(row) % 256 for row in board)

        position = "20,20/20,20/0,0"
        self.confirmed(Writer(game("standard"), position).file())
        self.fault(Confused(game("standard"), position).file(), "no earlier step has this board")

    def test_swapped_rules(self):
        proof = Writer(game("standard"), "2,2,2/2,2,2/0,0", endgames=4)
        bodies = (proof.body().replace(b"standard", rules.encode()) for rules in RULE_SETS)
        self.assertIn(sum(self.sound(seal(body, proof.steps)) for body in bodies), range(1, 10))

    def test_flipped_bits(self):
        refused = 0
        for rng, proof in self.cases(20):
            for at in rng.sample(range(len(proof.bits)), min(10, len(proof.bits))):
                proof.bits[at] ^= 1
                refused += not self.sound(proof.file())
                proof.bits[at] ^= 1
        self.assertGreater(refused, 150)

    def test_no_bits_prove_a_false_claim(self):
        _, value, _ = game("standard").claims("1,2/2,1/0,0")[0]
        for byte in range(1, 256, 2):
            data = bare("standard", "1,2/2,1/0,0", [(0, value + 1, 255)], 2, 0, bytes([byte]), 8)
            self.fault(data, "in the lower bound")

    def test_truncation(self):
        proof = Writer(game("standard"), "2,2,2/2,2,2/0,0", endgames=4)
        for size in range(len(proof.body())):
            self.check(seal(proof.body()[:size], min(proof.steps, size)), status=1)
        for size in range(0, len(proof.file()), 5):
            self.check(proof.file()[:size], status=1)

    def test_solvers_with_planted_faults(self):
        class WrongTable(Game):
            def gain(self, board):
                return Game.gain(self, board) + (2 if total(board) == 4 and board[0][2] == 1 else 0)

        class WrongCapture(Game):
            def captures(self, facing):
                return facing > 1

        rng = random.Random(3)
        for faulty in (WrongTable("standard"), WrongCapture("standard")):
            wrong = 0
            for _ in range(40):
                proof = Writer(faulty, random_position(rng, 3, 10), endgames=4)
                false = proof.claims != game("standard").claims(proof.position)
                self.assertFalse(self.sound(proof.file()) and false)
                wrong += false
            self.assertGreater(wrong, 10)

    def test_a_fault_says_where(self):
        data = bare("standard", "1,1/0,1/0,0", [(0, 3, 3)], 0, 0, b"\x01", 1)
        self.fault(
            data,
            "no earlier step has this board\n"
            "  in the lower bound on the value, after 3 bits of the proof\n"
            "  following the pits 1\n"
            "  on the board 0,1/0,2, where the player not to move has to gain 3\n",
        )

    def test_a_long_game(self):
        rules, position = game("no-capture+play-on"), f"{'12,' * 9}12/{'12,' * 9}12/0,0"
        board, to_move, bits, moves = parse(position)[0], True, "", 0
        while not rules.over(board):
            bits += "1" + "0" * to_move * (len(legal(board)) - 1).bit_length()
            board, _, again = rules.play(board, legal(board)[0])
            to_move, moves = to_move == again, moves + 1
        proof = int(bits[::-1], 2).to_bytes(len(bits) // 8 + 1, "little")
        done = self.check(
            bare(rules.rules, position, [(0, 255, 255)], 0, 0, proof, moves), status=1
        )
        self.assertGreater(moves, 150)
        self.assertEqual(len(re.search(r"following the pits (.*)", done.stderr)[1].split()), moves)


class InParts(CheckerTest):
    """Version 2."""

    def setUp(self):
        super().setUp()
        self.proof = Parts(game("standard"), "2,2,2/2,2,2/0,0", 12, endgames=4)

    def test_the_fixtures(self):
        for name, first in {
            "standard-3x3": ("standard", START, "2", "2"),
            "no-capture-3x2": ("no-capture", "2,2,2/2,2,2/0,0", "0", "0"),
            "pie-turn-3x3": ("standard+pie-turn", START, "-2", "-2"),
            "pie-move-3x3": ("standard+pie-move", START, "-2", "-2"),
        }.items():
            data = (DATA / "formats" / f"{name}.v2.certificate").read_bytes()
            self.assertEqual(self.confirmed(data)[0], first)

    def test_the_example_in_the_manual(self):
        page = (ROOT / "docs" / "formats.md").read_text()
        text = re.search(r"kalah certificate 2\n.*?(?=\n```)", page, re.S)[0]
        data = text.encode().decode("unicode_escape").encode("latin-1")
        self.assertEqual(self.confirmed(data), [("standard", "2,2/2,2/0,0", "-2", "-2")])

    def test_parts_confirm_what_one_piece_does(self):
        rng = random.Random(6)
        for turn, rules in enumerate(RULE_SETS * ROUNDS):
            position = random_position(rng, 2 + turn % 3, 11)
            tables = None, rng.randrange(5), rng.randrange(8) * game(rules).has_solitaire
            parts = Parts(game(rules), position, rng.choice((1, 5, 50)), *tables)
            self.assertEqual(
                self.confirmed(parts.file(), threads=1 + turn % 4),
                self.confirmed(Writer(game(rules), position, *tables).file()),
            )

    def test_a_missing_part(self):
        parts = self.proof.parts
        self.assertGreater(len(parts), 10)
        for at in range(len(parts) - 1):
            rest = parts[:at] + parts[at + 1 :]
            where, gain = parts[at].lemma[:2], parts[at].lemma[2]
            if not any(p.lemma[:2] == where and p.lemma[2] > gain for p in rest[:-1]):
                self.fault(self.proof.file(rest), "no earlier part has the 'given ")
        self.fault(self.proof.file(parts[:-1]), "cut short")

    def test_repeated_parts(self):
        *lemmas, top = self.proof.parts
        self.confirmed(self.proof.file([*lemmas, *lemmas, top]), threads=3)
        self.fault(self.proof.file([*lemmas, top, top]), "follows the last part")

    def test_parts_hold_in_just_the_orders_that_cite_backwards(self):
        def cites_backwards(parts):
            return all(
                any(p.lemma[:2] == given[:2] and p.lemma[2] >= given[2] for p in parts[:at])
                for at, part in enumerate(parts)
                for given in part.given
            )

        rng, statuses = random.Random(7), set()
        for _ in range(40):
            *lemmas, top = self.proof.parts
            lemmas.insert(rng.randrange(len(lemmas)), lemmas.pop(rng.randrange(len(lemmas))))
            status = int(not cites_backwards([*lemmas, top]))
            statuses.add(self.check(self.proof.file([*lemmas, top]), status=status).returncode)
        self.assertEqual(statuses, {0, 1})

    def citing(self, lemma, given):
        """A part that takes no step, and cites `given` for its lemma."""
        part = Part(self.proof, lemma)
        part.given, part.bits = [given], [0]
        return part

    def test_circular_parts(self):
        board = parse(self.proof.position)[0]
        false, weaker = (board, True, 12), (board, True, 11)
        for circle in (
            [self.citing(false, false)],
            [self.citing(weaker, false), self.citing(false, false)],
        ):
            self.fault(self.proof.file(circle + self.proof.parts), "no earlier part")

    def test_a_lemma_gives_only_its_own_board_side_and_gain(self):
        first, *rest = self.proof.parts
        board, to_move, gain = first.lemma
        weaker = board, to_move, gain - 1
        self.confirmed(self.proof.file([first, self.citing(weaker, weaker), *rest]))
        self.fault(self.proof.file([first, self.citing(first.lemma, weaker), *rest]), "too little")
        for other in ((board, to_move, gain + 1), (board, not to_move, gain)):
            self.fault(
                self.proof.file([first, self.citing(other, other), *rest]), "no earlier part"
            )

    def test_a_part_forgets_the_steps_and_givens_of_others(self):
        first, *rest = self.proof.parts
        cited, bare_part = (self.citing(first.lemma, first.lemma) for _ in range(2))
        bare_part.given = []
        self.fault(self.proof.file([first, cited, bare_part, *rest]), "no earlier step")

    def test_a_false_lemma_fails_wherever_it_stands(self):
        board, parts = parse(self.proof.position)[0], self.proof.parts
        whole = Parts(game("standard"), self.proof.position, math.inf, endgames=4)
        whole.prove((board, True, game("standard").gain(board) + 1))
        for at, threads in product(range(0, len(parts), 3), (1, 4)):
            data = self.proof.file([*parts[:at], whole.parts[-1], *parts[at:]])
            self.assertIn(f"part {at + 1}: ", self.check(data, status=1, threads=threads).stderr)

    def test_a_claim_moved_by_one(self):
        for at, (lower, upper) in product(range(4), ((1, 9), (-9, -1))):
            claims = list(self.proof.claims)
            pit, value, _ = claims[at]
            claims[at] = pit, value + lower, value + upper
            tried = Parts(game("standard"), self.proof.position, 12, claims, endgames=4)
            self.check(tried.file(), status=1, threads=2)

    def test_parts_of_another_proof(self):
        position, ours = self.proof.position, self.proof.parts
        fewer = Parts(game("standard"), "1,2,2/2,2,1/0,0", 12, endgames=4)
        self.confirmed(self.proof.file(fewer.parts[:-1] + ours))
        for other in (
            Parts(game("empty-capture"), position, 12, endgames=4),
            Parts(game("standard"), position, 12, endgames=0),
            Parts(game("standard"), START, 12, endgames=4),
            Parts(game("standard"), "3,3/3,3/0,0", 3, endgames=4),
        ):
            self.check(self.proof.file(other.parts[:-1] + ours), status=1)
            self.check(self.proof.file(other.parts), status=1)

    def test_truncation(self):
        data = Parts(game("standard"), "3,3/3,3/0,0", 8, endgames=4).file()
        self.assertIn(b"given", data)
        for size in range(len(data)):
            self.check(data[:size], status=1, threads=2)
        self.fault(data + b"\n", "follows the last part")

    def test_the_room_bounds_each_part_and_the_memory(self):
        room = max(part.steps + len(part.given) for part in self.proof.parts)
        self.confirmed(self.proof.file(room=room))
        self.check(self.proof.file(room=room - 1), status=1)
        self.fault(self.proof.file(room=10**12), "needs --memory")
        data = self.proof.file(room=10**6)
        refusal = self.check(data, "--memory", "1M", "-", status=1).stderr
        amount = re.search(r"needs --memory (\d+M)", refusal)[1]
        self.check(data, "--memory", amount, "-", status=0, threads=4)

    def test_the_pie_rule(self):
        rng = random.Random(8)
        for rules, pie in product(RULE_SETS[::3] * ROUNDS, ("turn", "move")):
            position = random_position(rng, rng.randint(1, 3), 9)
            if game(rules).over(parse(position)[0]):
                self.fault(bare_pie(rules, position, pie, "value -255 255"), "not over")
                continue
            proof = Parts(game(rules), position, 10, pie=pie)
            value = proof.claims[0][1]
            line = f"{rules}+pie-{pie}", position, str(value), str(value)
            self.assertEqual(self.confirmed(proof.file()), [line])
            for false in ((0, value + 1, 255), (0, -255, value - 1)):
                self.check(Parts(game(rules), position, 10, [false], pie=pie).file(), status=1)
        self.fault(bare_pie("standard", START, "turn", "value 0 0\nmove 1 0 0"), "no 'move' line")

    def test_fuzz(self):
        rng, passed = random.Random(9), 0
        pieces = [b"", b"\0", b"\xff", b"255", b"9" * 30, b"top\n", b"mover", b"waiter"]
        pieces += [bytes([byte]) for byte in b"0123-,/ \n"]
        for _ in range(300 * ROUNDS):
            data = bytearray(self.proof.file())
            at = rng.randrange(18, len(data))
            data[at : at + rng.randrange(3)] = rng.choice(pieces)
            passed += self.sound(bytes(data))
        self.assertLess(passed, 30 * ROUNDS)


class Journal(CheckerTest):
    proof = Parts(game("standard"), "2,2,2/2,2,2/0,0", 12, endgames=4)

    def noting(self, data, status):
        return self.check(data, "--journal", self.dir / "notes", "-", status=status)

    def test_a_check_goes_on_where_it_stopped(self):
        whole, parts = self.proof.file(), len(self.proof.parts)
        self.noting(b"lemma ".join(whole.split(b"lemma ")[:6]), 1)
        with open(self.dir / "notes", "a") as notes:
            notes.write("123")
        out = self.noting(whole, 0).stdout
        self.assertIn(f"in {parts} parts, less the 5 that the journal", out)
        self.assertEqual(out.splitlines()[1:], self.check(whole).stdout.splitlines()[1:])
        self.assertIn(f"less the {parts - 1} that", self.noting(whole, 0).stdout)

    def test_the_fixture(self):
        name = DATA / "formats/standard-3x3"
        (self.dir / "notes").write_bytes(name.with_suffix(".v1.notes").read_bytes())
        out = self.noting(name.with_suffix(".v2.certificate").read_bytes(), 0).stdout
        self.assertIn("that the journal vouches for", out)

    def test_it_vouches_for_no_other_bytes(self):
        whole = self.proof.file()
        self.noting(whole, 0)
        rng = random.Random(8)
        for at in rng.sample(range(len(whole)), 60):
            changed = whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]
            for _ in range(2):
                self.noting(changed, self.check(changed).returncode)

    def test_another_file_is_left_alone(self):
        (self.dir / "notes").write_text("mine\n")
        self.assertIn("no journal", self.noting(self.proof.file(), 1).stderr)
        self.assertEqual((self.dir / "notes").read_text(), "mine\n")


class BadInput(CheckerTest):
    def setUp(self):
        super().setUp()
        self.proof = Writer(game("standard"), "2,0,2/2,2,2/0,0", endgames=3)

    def test_header_faults(self):
        for old, new, cause in [
            ("kalah", "KALAH", "not a kalah certificate"),
            ("certificate 1", "certificate 3", "not '3'"),
            ("\n", "\r\n", "copied as text"),
            ("standard", "beach", "no counter-clockwise rule set"),
            ("standard", "play-on", "rule set"),
            ("standard", "standard+play-on+relay", "rule set"),
            ("standard", "standard+play-on+play-on", "rule set"),
            ("standard", "standard+emptier-takes+leftovers-void", "rule set"),
            ("standard", "no-capture+relay", "rule set"),
            ("standard", "empty-capture+seed-stays", "rule set"),
            ("standard", "\x1b[2J", "garbled"),
            ("standard", "s" * 1000, "garbled"),
            ("/0,0", "", "two rows and the stores"),
            ("2,0,2/", "2,0/", "equal rows"),
            ("2,0,2/2,2,2", "1," * 10 + "1/" + "1," * 10 + "1", "1 to 10 pits"),
            ("2,0,2/", "2,0,248/", "more than 255 seeds"),
            ("2,0,2/", "128,0,128/", "more than 255 seeds"),
            ("2,0,2/", "2,0,258/", "0 to 255, not '258'"),
            ("endgames 3", "endgames 03", "not '03'"),
            ("endgames 3", "endgames 4294967299", "not '4294967299'"),
            ("endgames 3", "endgames  3", "expected"),
            ("solitaire 0", "solitaire 1", "no solitaire bound"),
            ("value", "move 1", "expected"),
            ("value", "value 1 0\nvalue", "an upper bound"),
            ("move 3", "move 1", "from 2 to 3"),
            ("move 3", "move 2", "move 2 is not legal"),
            ("/2,2,2/", "/0,0,0/", "move 1 is not legal"),
        ]:
            body = self.proof.body().replace(old.encode(), new.encode(), 1)
            self.fault(seal(body, self.proof.steps), cause)

    def test_trailer_faults(self):
        body, steps = self.proof.body(), self.proof.steps
        self.fault(seal(body, steps - 1), "more steps than")
        self.fault(seal(body, steps + 1), f"has {steps} steps")
        self.fault(seal(body, 2**64 - 1), "cannot hold")
        self.fault(seal(body + b"\0", steps), "bits are left")
        self.fault(self.proof.file()[:-8] + bytes(8), "hash")
        self.assertNotEqual(len(self.proof.bits) % 8, 0)
        self.proof.bits.append(1)
        self.fault(self.proof.file(), "bits are left")

    def test_memory_is_refused_before_any_work(self):
        huge = bare("standard", f"{'12,' * 9}12/{'12,' * 9}12/0,0", [(0, 0, 0)])
        self.assertRegex(self.check(huge, status=1).stderr, r"\A.*needs --memory .*\n\Z")
        data = bare("standard", "4,4,4,4,4,4/4,4,4,4,4,4/0,0", [(0, -255, 255)], endgames=11)
        refusal = self.check(data, "--memory", "1M", "-", status=1).stderr
        amount = int(re.search(r"needs --memory (\d+)M", refusal)[1])
        self.check(data, "--memory", f"{amount - 1}M", "-", status=1)
        self.check(data, "--memory", f"{amount}MiB", "-", status=0)
        self.fault(data + bytes(5000), "the file alone", "--memory", "4k", "-")

    def test_usage(self):
        self.assertIn("--memory SIZE", self.check(b"", "--help", status=0).stdout)
        sizes = [["--memory", size, "-"] for size in ("lots", "0", "-1G", "4X", "4G 4G", "nan")]
        for args in [["a", "b"], ["--fast", "-"], ["-", "--memory"], ["--memory", "1G"], *sizes]:
            self.assertIn("usage:", self.check(b"", *args, status=2).stderr)
        self.fault(b"", "cannot open", self.dir / "missing")
        self.check(b"", self.dir, status=1)

    def test_fuzz(self):
        rng = random.Random(4)
        pieces = [b"", b"\0", b"\xff", b"255", b"9" * 30, b"+relay", b"move 2 0 0\n"]
        pieces += [bytes([byte]) for byte in b"0123-+,/ \n"]
        passed = 0
        for _ in range(300 * ROUNDS):
            body = bytearray(self.proof.body())
            for _ in range(rng.randint(1, 2)):
                at = rng.randrange(18, len(body))
                body[at : at + rng.randrange(3)] = rng.choice(pieces)
            passed += self.sound(seal(bytes(body), self.proof.steps))
        self.assertLess(passed, 30 * ROUNDS)


if __name__ == "__main__":
    unittest.main()
