"""Seeded mutations of text, for any grammar."""

import argparse
import re

TOKEN = re.compile(r"[%#!^@]?[A-Za-z_][\w.]*|%\d+|\d+|\s+|.", re.DOTALL)
# Nothing between these and the small ones, which would only fill memory.
NUMBERS = [0, 1, 2, 3, 13, 65, -1, 2**62, 2**63 - 1, -(2**63), 2**63, 2**64, 10**40]


def parse_arguments(count):
    parser = argparse.ArgumentParser()
    parser.add_argument("--seed", type=int, default=0, help="of the first case")
    parser.add_argument("--count", type=int, default=count, help="of cases")
    return parser.parse_args()


def mutate_tokens(rng, text, words=()):
    """Drops, repeats, moves, cuts off or replaces one token."""
    tokens = TOKEN.findall(text) or [""]
    at = rng.randrange(len(tokens))
    numbers = [i for i, token in enumerate(tokens) if token.isdigit()]
    match rng.randrange(8):
        case 0:
            del tokens[at]
        case 1:
            tokens.insert(at, rng.choice(tokens))
        case 2:
            tokens[at] = rng.choice(tokens)
        case 3:
            del tokens[at:]
        case 4:
            tokens[at:at] = tokens[at : at + rng.randint(1, 4)] * rng.choice([1, 20])
        case 5 | 6 if numbers:
            tokens[rng.choice(numbers)] = str(rng.choice(NUMBERS))
        case _:
            tokens[at : at + rng.randrange(2)] = [rng.choice([*words, *"-é\t"])]
    return "".join(tokens)
