"""The game is the user's work: no control of the solver's page loses it."""

import random
import unittest
from urllib.parse import parse_qsl

from solver_page import PHONE, READY, SMALL, SolverPageTest

TINY = "2,2,2/2,2,2/0,0"


class GameTest(SolverPageTest):
    def play_to_the_end(self) -> list[str]:
        while "over" not in self.text("#mover"):
            self.browser.click(".pit:enabled")
        return self.lines()

    def value(self, selector: str) -> str:
        return str(self.browser.evaluate(f"document.querySelector({selector!r}).value"))

    def choose_mover(self, index: int) -> None:
        choose = f"(e => (e.selectedIndex = {index}, e.dispatchEvent(new Event('change'))))"
        self.browser.evaluate(f"{choose}(document.querySelector('#to-move'))")

    def test_undo_back_reload_and_links_lose_no_line(self) -> None:
        self.open(f"rules=standard&position={SMALL}", *PHONE)
        self.assert_keeps_every_line()

    def test_whatever_is_pressed_every_line_stays_within_reach(self) -> None:
        browser = self.browser
        self.open(f"rules=standard&position={SMALL}&values=off")
        chance = random.Random(1)

        def dialog(name: str, selector: str) -> None:
            browser.click(f"#open-{name}")
            browser.click(selector)
            self.finish(name)

        def back() -> None:
            if browser.evaluate("location.hash.includes('moves=')"):
                self.back()

        acts = [
            *[lambda: browser.press(*chance.choices("1234", k=3))] * 5,
            lambda: browser.press(*chance.choices(("ArrowLeft", "ArrowRight", "Home"), k=2)),
            lambda: dialog("rules", f"[value={chance.choice(('standard', 'avalanche'))}]"),
            lambda: dialog("board", "#fresh"),
            lambda: dialog("play", "#show-values"),
            back,
            self.reload,
        ]
        links = "[...document.querySelectorAll('#link, #games a')].map(link => link.hash.slice(1))"
        played: set[str] = set()
        for _ in range(40):
            chance.choice(acts)()
            kept = {
                f"{game['rules']} {game.get('position')} {line} ".replace("-", " ")
                for game in (dict(parse_qsl(link)) for link in browser.evaluate(links))
                for line in filter(None, game.get("lines", game.get("moves", "")).split("/"))
            }
            played |= kept
            lost = [line for line in played if not any(each.startswith(line) for each in kept)]
            self.assertEqual(lost, [])
        self.assertGreater(len(kept), 5)

    def test_a_question_mark_serves_for_the_hash(self) -> None:
        self.browser.open(f"{self.url}?from=mail&moves=2-4#position={SMALL}")
        self.browser.wait_for(READY)
        self.assert_values("empty-capture", SMALL, "2-4")
        self.assertEqual(self.browser.evaluate("location.search"), "?from=mail")

    def test_no_dialog_that_changes_nothing_loses_a_move(self) -> None:
        self.open(f"rules=standard&position={SMALL}&mover=second&moves=2&lines=2-4+3/1")
        for dialog in ("rules", "board", "play"):
            self.browser.click(f"#open-{dialog}")
            self.finish(dialog)
            self.assertEqual(self.lines(), ["2-4 3", "1"])
            self.assertEqual(self.text("#mover"), "Second player to move again.")

    def test_a_finished_game_outlasts_the_play_dialog_and_a_side_line(self) -> None:
        browser = self.browser
        self.open(f"position={TINY}&values=off")
        game = self.play_to_the_end()
        mistakes = self.texts("#mistakes tr")
        self.assertTrue(mistakes)
        browser.click("#open-play")
        browser.click("#show-values")
        self.finish("play")
        self.assertEqual(self.lines(), game)
        browser.press("Home", "3")
        self.assertEqual(self.lines(), ["3", *game])
        self.assertEqual(self.texts("#mistakes tr"), mistakes)

        browser.click("#lines a:last-child")
        browser.click("#open-play")
        browser.click("[name=level][value=easy]")
        self.finish("play")
        self.assertEqual((self.text("#mover"), self.lines()), ("Your move.", [""]))
        self.back()
        self.assertEqual(self.lines(), [*game, "3"])

    def test_a_pasted_game_outlasts_the_rest_of_the_dialog(self) -> None:
        browser = self.browser
        self.open(f"position={TINY}")
        browser.click("#open-board")
        self.fill("#position-text", SMALL)
        self.fill("#game-text", "2-4 3")
        self.choose_mover(1)
        self.finish("board")
        self.assertEqual(self.text("#mover"), "Second player to move.")

        browser.click("#open-board")
        browser.click("#position-text")
        browser.press(" ")
        self.assertEqual(self.value("#game-text"), "2-4 3")
        for field, text in (("#editor .pit input", "9"), ("#position-text", TINY), ("#seeds", "5")):
            self.fill(field, text)
            self.assertEqual(self.value("#game-text"), "")
            browser.click("#restore")
        self.finish("board")
        self.assert_values("empty-capture", SMALL, "2-4 3")
        self.assertEqual(self.text("#mover"), "Second player to move.")

    def test_a_paste_inherits_no_mover(self) -> None:
        for start, field, text in (
            (SMALL, "#game-text", "2-4 3"),
            ("1,2,3/3,2,1/4,0", "#position-text", SMALL),
        ):
            self.open(f"position={start}&mover=second&moves=1")
            self.browser.click("#open-board")
            self.fill(field, text)
            self.finish("board")
            self.assertEqual(self.text("#mover"), "First player to move.")
            self.browser.click("#bring-back")
            self.assertEqual(self.lines(), ["1"])

    def test_a_space_in_the_position_changes_no_mover(self) -> None:
        for address, field, text, mover in (
            ("position=1,2,3/3,2,1/4,0&mover=second", "#game-text", "1", "First"),
            (f"position={SMALL}&moves=1", "#editor .pit input", "9", "Second"),
        ):
            self.open(address)
            self.browser.click("#open-board")
            self.fill(field, text)
            self.browser.click("#position-text")
            self.browser.press(" ")
            self.finish("board")
            self.assertEqual(self.text("#mover"), f"{mover} player to move.")

    def test_a_page_that_back_wakes_keeps_the_games_of_a_later_load(self) -> None:
        browser = self.browser
        self.open(f"position={SMALL}&moves=1")
        browser.evaluate("window.marked = true")
        browser.leave(f"location = '?position={TINY}&moves=1+1'")
        browser.wait_for(f"!window.marked && {READY}")
        browser.leave("history.back()")
        browser.wait_for(f"{READY} && location.hash.endsWith('moves=1')")
        browser.press("2")
        self.reload()
        self.assertIn("empty-capture, 2 moves: 1 1", self.texts("#games a"))

    def test_a_link_to_an_opponent_lends_it_none_of_the_users_moves(self) -> None:
        self.open(f"rules=standard&position={SMALL}&moves=1")
        self.go(f"rules=standard&position={SMALL}&computer=first")
        self.assertEqual((self.text("#mover"), self.lines()), ("Your move.", ["2-3"]))
        self.browser.click("#bring-back")
        self.assertEqual(self.lines(), ["1"])

    def test_no_review_holds_up_the_computers_move(self) -> None:
        self.open(f"position={SMALL}&computer=second")
        tap = "document.querySelector('.pit:enabled').click()"
        self.assertTrue(
            self.browser.evaluate(f"{tap}, document.querySelector('#ask-review').disabled")
        )
        self.assertEqual(
            (self.text("#mover"), self.texts("#ask-review:disabled")), ("Your move.", [])
        )

    def test_new_rules_replay_the_game_or_say_that_they_cannot(self) -> None:
        browser = self.browser
        self.open(f"rules=standard&position={SMALL}&moves=2-4&lines=2-4+3/1", *PHONE)
        browser.click("#open-rules")
        browser.click("[name=preset][value=no-capture]")
        self.assertIn("will be replayed", browser.text("#replay-note"))
        self.finish("rules")
        self.assert_values("no-capture", SMALL, "2-4")
        self.assertEqual(self.lines(), ["2-4 3", "1"])

        # Pit 2's last seed falls in a pit that holds seeds, so an avalanche empties that one.
        self.open("rules=standard&position=1,1,1,1/1,1,1,1&moves=2+1+3")
        board = browser.text("#position")
        browser.click("#open-rules")
        browser.click("[name=preset][value=avalanche]")
        self.assertRegex(browser.text("#replay-note"), "Move . of your game cannot be played")
        self.finish("rules")
        browser.click("#bring-back")
        self.assertEqual((browser.text("#rules-name"), self.lines()), ("standard", ["2 1 3"]))

        browser.click("#open-rules")
        browser.click("[name=preset][value=avalanche]")
        browser.click("#go-on")
        self.finish("rules")
        self.assert_values("avalanche", board)

    def test_a_level_alone_starts_the_computer(self) -> None:
        self.open(f"position={SMALL}")
        self.browser.click("#open-play")
        self.browser.click("[name=level][value=perfect]")
        self.finish("play")
        self.browser.press("1")
        self.assertIn("Your move", self.text("#mover"))
        self.assertRegex(self.browser.text("#line"), r"^1 \d")

    def test_no_step_stops_on_the_computers_turn(self) -> None:
        browser = self.browser
        self.open(f"rules=standard&position={SMALL}&computer=first")
        self.assertEqual(self.text("#line"), "2-3")
        self.assertEqual(self.texts("nav :disabled"), ["Start", "← Undo", "Redo →"])
        browser.press("4")
        game = [self.text("#line")]
        self.assertRegex(game[0], r"^2-3 4 \d")
        for step in (
            lambda: browser.click("#back"),
            lambda: browser.click("#forward"),
            lambda: browser.click("#first"),
            self.back,
            lambda: self.go(f"rules=standard&position={SMALL}&computer=first"),
        ):
            step()
            self.assertEqual((self.text("#mover"), self.lines()), ("Your move.", game))

    def test_the_computers_move_can_be_looked_at_but_not_made_for_it(self) -> None:
        browser = self.browser
        self.open(f"rules=standard&position={SMALL}&computer=first&moves=2-1")
        browser.click("#line a")
        self.assertEqual(self.text("#mover"), "The computer's move again.")
        browser.press("4")
        browser.click("#moves tr")
        self.assertEqual((self.lines(), self.texts(".pit:enabled")), (["2-1"], []))
        self.assertEqual(browser.text("#best"), "Let it move")
        browser.click("#best")
        self.assertEqual((self.text("#mover"), self.lines()), ("Your move.", ["2-3", "1"]))


if __name__ == "__main__":
    unittest.main()
