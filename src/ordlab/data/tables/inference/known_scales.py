"""Answers whose order everybody knows, such as never to always."""

import re
from collections.abc import Iterator, Sequence

from ordlab.data.tables.cells import key

_LEADING_NUMBER = re.compile(r"^\(?\d+\s*[-.:=)\N{EN DASH}]?\s*|\s*\(\d+\)$")

_POLES = (
    ("disagree", "agree"),
    ("dissatisfied|unsatisfied", "satisfied"),
    ("unlikely", "likely"),
    ("unimportant", "important"),
    ("unhappy", "happy"),
    ("difficult", "easy"),
)
_STRONG = ("strongly {}", "very {}", "extremely {}", "completely {}", "totally {}", "{} strongly")
_MILD = ("somewhat {}", "slightly {}", "fairly {}", "tend to {}", "{} somewhat", "{} slightly")

# Each step of a scale lists its synonyms, the usual one first.
Scale = list[list[str]]

_FROM_NOTHING = (
    "never; rarely|seldom; sometimes|occasionally; often|frequently|usually|mostly; always",
    "never; rarely|seldom; sometimes|occasionally; often|frequently; very often|very frequently",
    "almost never; rarely|seldom; sometimes|occasionally; often|frequently; almost always",
    "never; almost never; sometimes; fairly often|often; very often|almost always",
    "never; rarely|seldom; sometimes|occasionally; often|frequently; very often|usually; always",
    "never; rarely|seldom; occasionally; sometimes; often|frequently; usually|very often; always",
    "never; sometimes; about half the time; most of the time; always",
    "not at all; slightly|a little; moderately|somewhat; very|quite a bit; extremely|very much",
)


def known_order(answers: Sequence[str]) -> tuple[list[str], dict[str, str]] | None:
    """The whole scale that three or more `answers` are from, and synonyms of its unused steps."""
    words = {_LEADING_NUMBER.sub("", key(answer)).replace("_", " "): answer for answer in answers}
    if not 3 <= len(answers) == len(words) <= 7:
        return None
    for scale in _scales():
        used = [[words[word] for word in step if word in words] for step in scale]
        if sum(map(len, used)) == len(words) and max(map(len, used)) == 1:
            levels = [(found or step)[0] for found, step in zip(used, scale, strict=True)]
            return levels, {word: levels[at] for at, step in enumerate(scale) for word in step}
    return None


def _scales() -> Iterator[Scale]:
    for steps in _FROM_NOTHING:
        yield [step.split("|") for step in steps.split("; ")]
    for low, high in _POLES:
        middle = ["neutral", "neither", "undecided"]
        for word in low.split("|"):
            middle += [
                f"neither {a} {nor} {b}"
                for a, b in ((high, word), (word, high))
                for nor in ("nor", "or")
            ]
        strong = _STRONG if high == "agree" else (*_STRONG[1:], _STRONG[0])
        for half in ((strong, ("{}",)), (strong, _MILD), (strong, ("{}",), _MILD)):
            below = [
                [form.format(word) for form in step for word in low.split("|")] for step in half
            ]
            above = [[form.format(high) for form in step] for step in half]
            yield [*below, middle, *above[::-1]]
