"""`kalah forecast`, held against the solves that it is about."""

import math
import statistics
import unittest

from support import ProgramTest


class Forecast(ProgramTest):
    def test_it_comes_near_the_nodes_of_the_solve(self):
        errors = []
        for pits, seeds, table, *question in (
            (6, 4, 14, "--best-only"),
            (6, 4, 14, "--at-least", 0),
            (6, 5, 16, "--at-least", 0),
            (7, 3, 12, "--best-only"),
            (7, 4, 14, "--at-least", 2),
        ):
            game = ("--pits", pits, "--seeds", seeds, "--tablebase-seeds", table, *question)
            game += ("--rules", "standard", "--threads", 1, "--no-cache")
            forecast = self.json("forecast", *game)
            self.assertEqual([move["pit"] for move in forecast["moves"]], [*range(1, pits + 1)])
            errors.append(math.log(forecast["forecast_nodes"] / self.json("solve", *game)["nodes"]))
        self.assertLess(statistics.median(map(abs, errors)), math.log(3), errors)

    def test_it_builds_nothing_and_claims_nothing(self):
        text = self.kalah("forecast", "--seeds", 5, "--best-only", "--memory", "100M").stdout
        self.assertIn("proves nothing", text)
        self.assertEqual(list(self.dir.iterdir()), [])

    def test_games_without_a_search_or_a_network(self):
        self.assertEqual(self.json("forecast", "--position", "0,0/1,2")["forecast_nodes"], 0)
        inside = ("--pits", 4, "--seeds", 1, "--tablebase-seeds", 8)
        self.assertEqual(self.json("forecast", *inside)["forecast_nodes"], 0)
        unlearned = self.json("forecast", "--rules", "avalanche", "--pits", 9, "--seeds", 3)
        self.assertEqual((unlearned["forecast_nodes"] > 0, unlearned["moves"]), (True, []))
        self.assertEqual(self.json("forecast", "--at-least", 200)["forecast_nodes"], 0)
        self.refused("forecast", "--tablebase-seeds", 255, cause="no machine")
        self.refused("forecast", "--rules", "beach", cause="--dry-run")


if __name__ == "__main__":
    unittest.main()
