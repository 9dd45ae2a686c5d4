"""Telling an answer such as "Don't know" from the steps of a scale."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from ordlab.data.tables.cells import key
from ordlab.data.tables.inference.known_scales import known_order

# Patterns for text in lower case and without accents. A phrase counts anywhere in a label.
_PHRASES = {
    "English": r"((do|does) ?n.?t|can.?t|cannot) (know|say|choose|remember|recall)"
    r"|no (answer|response|opinion|reply)|prefer not|rather not (say|answer)|does not apply"
    r"|not (applicable|asked|answered|stated|reported|known|ascertained|specified|recorded"
    r"|assessed|evaluable|determined|in universe)|cannot be (assessed|determined)|non.?response"
    r"|(refus\w+|declin\w+|unable|(not|don.?t) (want|wish)) to (answer|say|state)"
    r"|respondent refused"
    r"|(hard|difficult) to (say|answer|tell)|missing (data|value)|system missing|no data|dk",
    "German": r"weiss (ich |es )?nicht|keine (angaben?|antwort|aussage|meinung)"
    r"|nicht (erhoben|beurteilen)|(angabe|antwort) verweigert",
    "French": r"(ne )?sai[st] pas|ne (se prononce|repond|souhaite|veut) pas|nsp|nspp"
    r"|(sans|pas de) (reponse|opinion|avis)|non.reponse|refus de repondre"
    r"|non (concerne|renseigne)e?",
    "Spanish": r"no (sabe|contesta|responde|aplica|procede|lo se)"
    r"|sin (respuesta|datos?|informacion)|prefiero no|ns.n[cr]",
    "Portuguese": r"nao (sabe|sei|respondeu?|se aplica|informado)|sem resposta|prefiro nao",
    "Italian": r"non (sa|so|risponde|saprei|indica)|nessuna risposta|preferisco non",
    "Dutch": r"weet (ik |het )?niet|geen (antwoord|idee|mening|opgave)"
    r"|wil (ik |het )?niet zeggen|niet van toepassing",
    "Nordic": r"ve[td] (ej|inte|ikke)|(inget|intet) svar|vill? (ej|inte|ikke) svar[ae]"
    r"|e[in] (osaa sanoa|tieda|vastausta)",
    "Polish, Czech and Slovak": r"nie wiem|trudno powiedziec|(odmowa|brak) odpowiedzi|nevim?|neviem"
    r"|bez odpovedi",
    "Hungarian, Romanian and Greek": r"nem tud(ja|om)|nem valaszol\w*|nu (stiu|stie|raspund\w*)"
    r"|δεν (ξερω|γνωριζω|απαντω)",
    "Russian and Ukrainian": r"не зна(ю|ет)|затрудня\w+ ответить|нет ответа|отказ от ответа"
    r"|важко (сказати|відповісти)",
    "Baltic and South Slavic": r"nezina?u|ei tea|ne (znam|vem)|не знам",
    "Turkish": r"bilmiyor(um)?|(cevap|fikrim) yok",
    "Indonesian, Vietnamese and Swahili": r"tidak (tahu|menjawab)|khong biet|sijui",
    "Arabic, Hebrew and Hindi": r"לא יודעת?|لا (اعرف|اعلم|ادري)|رفض الاجابة|पता नहीं",
}
_UNSPACED = (
    r"不知道|不清楚|拒[绝絕]回答|拒答|[わ分]か(らない|りません)|答えたくない|無回答"
    r"|모름|모르겠|무응답|ไม่ทราบ"
)
# A word counts only as a whole part of a label: "Missing" does, and "Missing teeth" does not.
_WORDS = (
    r"refus(ed?|al|e)?|declined|missing|unknown|skipped|inapplicable|(not |un)sure|(web )?blank"
    r"|n\.?[ac]\.?|not (available|done)|fehlend|ignorado"
    r"|verweigert|unbekannt|k\. ?a\.?|inconnu|rechaz[oa]|rehusa|no se|recus(a|ou)|rifiut[oa]"
    r"|weigering|onbekend|odmowa|отказ|不明"
)


def _unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


@lru_cache(maxsize=1)
def _pattern() -> re.Pattern[str]:
    edge = r"[/,;:=()\[\]|]| - | or |\d\.? "
    phrases = rf"(?<!\w)({'|'.join(_PHRASES.values())})(?!\w)|{_UNSPACED}"
    return re.compile(_unaccented(rf"{phrases}|(^|{edge}) ?({_WORDS})\.? ?($|{edge})"))


@lru_cache(maxsize=4096)
def is_no_answer(text: str) -> bool:
    return _pattern().search(_unaccented(key(text))) is not None


def non_answers_among(levels: Sequence[str]) -> list[str]:
    """Beside "Partial response", "No response" is a grade."""
    found = list(filter(is_no_answer, levels))
    if any("response" in key(level) for level in levels if level not in found):
        return [level for level in found if "response" not in key(level)]
    return found


def odd_end(levels: Sequence[str]) -> str | None:
    """The end of a scale, if it is worded unlike all the other steps, in whatever language."""
    if len(levels) < 4:
        return None
    n_numbers = [len(re.findall(r"\d+(?:[.,' ]\d+)*", level)) for level in levels]
    if all(n_numbers[:-1]) and n_numbers[-3:] == [2, 1, 0]:  # after "20 to 49" and "50 or more"
        return levels[-1]
    for end, others in ((levels[-1], levels[:-1]), (levels[0], levels[1:])):
        is_aside = end[0] in "[(" and not any(other[0] in "[(" for other in others)
        # A scale that has both its ends leaves no room for another step.
        whole = known_order(others)
        if is_aside or (whole and whole[0] == list(others) and not known_order(levels)):
            return end
    return None
