"""Multi-select answers: cells that list several options, as in "1,3", "swim;gym" or "swim gym"."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ordlab.data.tables.cells import Cell, key, tidy

SEPARATORS = (";", "|", ",", "\n")

MOST_OPTIONS = 30


def split_options(cell: Cell, separator: str) -> list[str]:
    # A comma within brackets belongs to its option, as in "Sports (golf, tennis)".
    text = cell if isinstance(cell, str) and separator == "\n" else tidy(cell)
    return list(filter(None, map(tidy, re.split(rf"{re.escape(separator)}(?![^()]*\))", text))))


def stated_separator(cells: Sequence[Cell]) -> str:
    """The separator of a column that is known to hold multi-select answers."""
    texts = [str(cell).strip() if "\n" in str(cell) else tidy(cell) for cell in cells]
    present = [sign for sign in (*SEPARATORS, " ", "/", "+") if any(sign in at for at in texts)]
    # The words of "Public transport" and "On foot" do not recur in other combinations.
    uses = Counter(word for text in set(map(key, texts)) for word in text.split())
    recur = (all(uses[word] > 1 for word in key(text).split()) for text in texts if " " in text)
    are_words = sum(recur) > sum(" " in text for text in texts) / 2 and not {"/", "+"} & set(uses)
    are_codes = all(word.isdecimal() for word in uses)
    return next(
        (sign for sign in present if sign != " " or are_words or are_codes),
        " " if are_codes else ",",
    )


def look_space_separated(cells: Sequence[Cell]) -> bool:
    """Whether the distinct `cells` are combinations of a few words, as ODK writes them."""
    lists = {tuple(key(cell).split()) for cell in cells[:200]}
    combined = [options for options in lists if len(options) > 1]
    used = {option for options in combined for option in options}
    alone = {options[0] for options in lists if len(options) == 1}
    are_distinct = all(len(set(options)) == len(options) for options in combined)
    are_few = len(used | alone) <= MOST_OPTIONS and len(combined) >= 3
    are_varied = len(lists) >= 2 * len(used) and _are_chained(lists)
    return are_distinct and are_few and (len(used & alone) > 0.7 * len(used) or are_varied)


def evident_separator(cells: Sequence[Cell]) -> str | None:
    """The separator, if the distinct, filled `cells` are combinations of a few options."""
    texts = [cell for cell in cells if isinstance(cell, str)]
    for separator in SEPARATORS:
        if sum(separator in text for text in texts) < 2:
            continue
        if len({part for text in texts[:60] for part in text.split(separator)}) > 2 * MOST_OPTIONS:
            continue
        lists = {tuple(map(key, split_options(cell, separator))) for cell in cells}
        uses = Counter(option for options in lists for option in options)
        if len(uses) > MOST_OPTIONS or any(len(set(options)) < len(options) for options in lists):
            continue
        if all(option.isdecimal() for option in uses):
            if _are_coded_options(lists, separator):
                return separator
        elif _are_worded_options(lists, uses):
            return separator
    return None


def could_be_decimals(cells: Sequence[Cell]) -> bool:
    return all(re.fullmatch(r"\d+(,\d+)?", tidy(cell)) for cell in cells)


def might_be_options(cells: Sequence[Cell]) -> bool:
    """Whether all the cells with a decimal comma are two rising digits, and not just halves."""
    pairs = [tidy(cell).split(",") for cell in cells if "," in str(cell)]
    if not could_be_decimals(cells) or any(len(part) > 1 for pair in pairs for part in pair):
        return False
    return all(first < second for first, second in pairs) and any(at != "5" for _, at in pairs)


def _are_coded_options(lists: set[tuple[str, ...]], separator: str) -> bool:
    if any(len(option) > 2 or re.match(r"0\d", option) for options in lists for option in options):
        return False  # 1,500 or 1,05
    if separator != "," or sum(len(options) > 2 for options in lists) > 1:
        return True
    # Unlike decimals, codes rise, and an option that comes second also comes first or alone.
    pairs = [options for options in lists if len(options) >= 2]
    firsts, seconds = {options[0] for options in lists if options}, {pair[1] for pair in pairs}
    are_rising = all(int(first) < int(second) for pair in pairs for first, second in pairwise(pair))
    return are_rising and len(seconds) > 1 and len(seconds & firsts) >= 0.6 * len(seconds)


def _are_worded_options(lists: set[tuple[str, ...]], uses: Counter[str]) -> bool:
    """Unlike "Portland, OR" or "Yes, often", options occur alone and in several combinations."""
    if any(re.fullmatch(r"[-+$€£]?[\d. ]+[%€]?", option) for option in uses):
        return False
    alone = {options[0] for options in lists if len(options) == 1}
    is_varied = len(alone) >= 2 or len(set(map(len, lists))) >= 3
    return len(lists) > len(uses) and is_varied and _are_chained(lists)


def _are_chained(lists: set[tuple[str, ...]]) -> bool:
    """Whether options that come later also come first, unlike the parts of "red small"."""
    later = {option for options in lists for option in options[1:]}
    return len(later & {options[0] for options in lists if options}) >= len(later) / 2
