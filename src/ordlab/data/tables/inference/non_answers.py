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
    r"|not (applicable|asked|answered|stated|reported|known|ascertained|specified|recorded)"
    r"|(refus|declin)\w+ to (answer|say|state)|(hard|difficult) to (say|answer|tell)|dk",
    "German": r"weiss (ich |es )?nicht|keine (angaben?|antwort|meinung)|nicht (erhoben|beurteilen)"
    r"|(angabe|antwort) verweigert",
    "French": r"(ne )?sai[st] pas|ne (se prononce|repond|souhaite|veut) pas|nsp|nspp"
    r"|(sans|pas de) (reponse|opinion|avis)|non.reponse|refus de repondre|non concernee?",
    "Spanish": r"no (sabe|contesta|responde|aplica|procede|lo se)|sin respuesta"
    r"|prefiero no|ns.n[cr]",
    "Portuguese": r"nao (sabe|sei|respondeu?|se aplica)|sem resposta|prefiro nao",
    "Italian": r"non (sa|so|risponde|saprei)|nessuna risposta|preferisco non",
    "Dutch": r"weet (ik |het )?niet|geen (antwoord|mening|opgave)|wil (ik |het )?niet zeggen"
    r"|niet van toepassing",
    "Nordic": r"ve[td] (ej|inte|ikke)|(inget|intet) svar|vill? (ej|inte|ikke) svar[ae]"
    r"|e[in] (osaa sanoa|tieda|vastausta)",
    "Polish, Czech and Slovak": r"nie wiem|trudno powiedziec|(odmowa|brak) odpowiedzi|nevim?|neviem"
    r"|bez odpovedi",
    "Hungarian, Romanian and Greek": r"nem tud(ja|om)|nem valaszol\w*|nu (stiu|stie|raspund\w*)"
    r"|δεν (ξερω|γνωριζω|απαντω)",
    "Russian and Ukrainian": r"не зна(ю|ет)|затрудня\w+ ответить|нет ответа|отказ от ответа"
    r"|важко (сказати|відповісти)",
    "Turkish": r"bilmiyor(um)?|(cevap|fikrim) yok",
    "Indonesian and Swahili": r"tidak (tahu|menjawab)|sijui",
    "Arabic and Hindi": r"لا (اعرف|اعلم|ادري)|رفض الاجابة|पता नहीं",
}
_UNSPACED = r"不知道|不清楚|拒绝回答|拒答|わからない|分からない|無回答|모름|모르겠|무응답"
# A word counts only as a whole part of a label: "Missing" does, and "Missing teeth" does not.
_WORDS = (
    r"refus(ed?|al|e)?|declined|missing|unknown|skipped|inapplicable|not sure|(web )?blank|n\.?a\.?"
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


def odd_end(levels: Sequence[str]) -> str | None:
    """The end of a scale, if it is worded unlike all the other steps, in whatever language."""
    if len(levels) < 4:
        return None
    *numbered, top = (re.search(r"\d", level) for level in levels)
    if all(numbered) and not top:  # as after bands of income
        return levels[-1]
    for end, others in ((levels[-1], levels[:-1]), (levels[0], levels[1:])):
        is_aside = end[0] in "[(" and not any(other[0] in "[(" for other in others)
        # A scale that has both its ends leaves no room for another step.
        whole = known_order(others)
        if is_aside or (whole and whole[0] == list(others) and not known_order(levels)):
            return end
    return None
